/** Vert.x with its documented fast settings, answering as Loopmark's server does. */
@NullMarked
package loopmark.peers.vertx;

import org.jspecify.annotations.NullMarked;

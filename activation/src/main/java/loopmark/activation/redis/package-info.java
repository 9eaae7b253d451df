/** Sessions in Redis or Redis Cluster, through Lettuce. */
@NullMarked
package loopmark.activation.redis;

import org.jspecify.annotations.NullMarked;

/** What every framed connection needs: dialling, heartbeats, batched writes and a table of pending calls. */
@NullMarked
package loopmark.mesh.link;

import org.jspecify.annotations.NullMarked;

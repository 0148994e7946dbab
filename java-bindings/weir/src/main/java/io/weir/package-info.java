/**
 * A subscription broker's thinking: balanced sticky ownership of Regions, true lag, and
 * byte-budgeted polls that never lose an event.
 *
 * <p>Most hosts use {@link io.weir.Broker}, which works with names and the host's own event type.
 * {@link io.weir.Group} is the layer below it, with integer ids and batches.
 *
 * <p>Unless it says otherwise, any method may throw a {@link io.weir.WeirException}, and takes no
 * null.
 */
package io.weir;

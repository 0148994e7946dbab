/** The classes that link against the host. Each {@code HostLoader} has its own copy of them. */
package io.weir.releases.inside;

/** egress-svc as a service of its own. It has no login to Kafka and reads no policy: the launcher tells it all that it needs. */
@NullMarked
package dev.slotgate.egress;

import org.jspecify.annotations.NullMarked;

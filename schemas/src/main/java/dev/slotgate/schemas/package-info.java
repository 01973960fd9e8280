/** The wire contract around the generated events: codes, keywords, topics and the codec. */
@NullMarked
package dev.slotgate.schemas;

import org.jspecify.annotations.NullMarked;

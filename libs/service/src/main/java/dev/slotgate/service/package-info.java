/** What every service is wired with: the bus, the codec, the live policy and a state folder. */
@NullMarked
package dev.slotgate.service;

import org.jspecify.annotations.NullMarked;

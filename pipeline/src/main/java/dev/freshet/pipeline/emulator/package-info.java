/** Points Google's clients at an emulator. */
@NullMarked
package dev.freshet.pipeline.emulator;

import org.jspecify.annotations.NullMarked;

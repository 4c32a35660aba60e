/** Splits text into the tokens that a local model reads, as a Hugging Face {@code tokenizer.json} prescribes. */
@NullMarked
package org.mailfathom.platform.models.subwords;

import org.jspecify.annotations.NullMarked;

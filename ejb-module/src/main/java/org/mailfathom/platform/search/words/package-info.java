/** The words of a text as the index and queries go by them: folding, languages, stems, compounds and grouped numbers. Pure functions. */
@NullMarked
package org.mailfathom.platform.search.words;

import org.jspecify.annotations.NullMarked;

/** The text of files and of the files within them, and pictures with their OCR. Parsers run in processes that can be killed. */
@NullMarked
package org.mailfathom.platform.documents;

import org.jspecify.annotations.NullMarked;

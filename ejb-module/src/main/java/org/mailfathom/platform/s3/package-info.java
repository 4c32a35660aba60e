/** The client for an S3 bucket. It knows objects and their keys, and nothing of what they hold. */
@NullMarked
package org.mailfathom.platform.s3;

import org.jspecify.annotations.NullMarked;

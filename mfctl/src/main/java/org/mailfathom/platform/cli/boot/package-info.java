/** What lies on the class path of the server's JVM beside Payara, in {@code boot.jar}. It uses nothing but the JDK. */
@NullMarked
package org.mailfathom.platform.cli.boot;

import org.jspecify.annotations.NullMarked;

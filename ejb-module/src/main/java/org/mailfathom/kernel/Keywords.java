package org.mailfathom.kernel;

import java.util.List;
import java.util.regex.Pattern;

/** The keywords that may be written to a mail. */
public final class Keywords {
    public static final int MOST = 64;

    /** An atom of RFC 9051 §9. With no backslash, none is a system flag such as \Deleted. */
    private static final Pattern ATOM = Pattern.compile("[!-~&&[^(){%*\"\\\\\\]]]{1,64}");

    private Keywords() {}

    public static boolean isWritable(String keyword) {
        return ATOM.matcher(keyword).matches();
    }

    public static void check(List<String> keywords) {
        if (keywords.size() > MOST) {
            throw Refusal.invalidArgument("keywords takes at most " + MOST + ".");
        }
        if (!keywords.stream().allMatch(Keywords::isWritable)) {
            throw Refusal.invalidArgument(
                    "Each of keywords is 1 to 64 ASCII characters, with no space and none of ( ) { % * \" \\ ].");
        }
    }
}

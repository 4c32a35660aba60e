package org.mailfathom.kernel;

import java.util.List;

/** What is left of the characters of JSON that one result may have. */
public final class Room {
    public static final int RESULT_LIMIT = 30_000;

    /** Kept free for the fields around the items: the cursor, freshness and notices. */
    private static final int FRAME = 1_500;

    private int left;

    public Room(int characters) {
        left = characters;
    }

    public static Room ofOneResult() {
        return new Room(RESULT_LIMIT - FRAME);
    }

    public int left() {
        return left;
    }

    /** Takes the room for an item, if there is that much. */
    public boolean admits(Object item) {
        int needed = Json.of(item).length() + 1;
        if (needed > left) {
            return false;
        }
        left -= needed;
        return true;
    }

    /** Takes the room for an item that must be shown. */
    public void spend(Object item) {
        left -= Json.of(item).length() + 1;
    }

    /** As many of the first items as there is room for. */
    public <T> List<T> take(List<T> items) {
        int count = 0;
        while (count < items.size() && admits(items.get(count))) {
            count++;
        }
        return items.subList(0, count);
    }

    /** As much of the text, from an offset on, as there is room for. A surrogate pair stays whole. */
    public String take(String text, int from) {
        int start = Math.min(from, text.length());
        int end = start;
        while (end < text.length()) {
            int character = text.codePointAt(end);
            int needed = escapedLength(character);
            if (needed > left) {
                break;
            }
            left -= needed;
            end += Character.charCount(character);
        }
        return text.substring(start, end);
    }

    private static int escapedLength(int character) {
        return switch (character) {
            case '"', '\\', '\n', '\r', '\t' -> 2;
            default -> character < ' ' ? 6 : Character.charCount(character);
        };
    }
}

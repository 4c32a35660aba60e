package org.mailfathom.mime;

/** Text that a person would see, and whether something that could carry a message was taken out to get it. */
record Visible(String text, boolean hiddenRemoved) {}

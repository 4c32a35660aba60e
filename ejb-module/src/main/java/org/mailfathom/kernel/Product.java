package org.mailfathom.kernel;

/** The product's name and release. */
public final class Product {
    public static final String NAME = "MailFathom";
    public static final String VERSION =
            ResourceText.of(Product.class, "version.txt").strip();

    /** Raise it with any change in what is derived from a mail's bytes: stored mail is then parsed again. */
    public static final int PARSER = 4;

    /** The last line of the log. After it, nothing of the application's is open. */
    public static final String STOPPED = NAME + " has stopped";

    /** Begins the line that says why a start was refused. What the container logs after it adds nothing. */
    public static final String REFUSED = NAME + " cannot start: ";

    private Product() {}
}

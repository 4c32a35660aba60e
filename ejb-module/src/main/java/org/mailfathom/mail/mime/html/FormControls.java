package org.mailfathom.mail.mime.html;

import com.google.common.base.Ascii;
import java.util.List;
import org.jsoup.nodes.Element;

/** The text that stands for an {@code input} or a {@code select}. */
final class FormControls {
    private FormControls() {}

    /** A field shows its value, a menu its choice, and a box whether it is ticked. */
    static String textOf(Element control) {
        if (control.nameIs("select")) {
            return chosenOption(control);
        }
        return switch (Ascii.toLowerCase(control.attr("type"))) {
            case "checkbox", "radio" -> control.hasAttr("checked") ? "☑" : "☐";
            case "hidden", "password", "image", "file", "range", "color" -> "";
            default -> control.attr("value");
        };
    }

    private static String chosenOption(Element menu) {
        List<Element> options = menu.getElementsByTag("option");
        return options.stream()
                .filter(option -> option.hasAttr("selected"))
                .findFirst()
                .or(() -> options.stream().findFirst())
                .map(Element::text)
                .orElse("");
    }
}

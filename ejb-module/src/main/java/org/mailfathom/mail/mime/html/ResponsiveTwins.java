package org.mailfathom.mail.mime.html;

import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** Finds what a mail says twice, once for desktops and once for other screens, so that it is read once. */
final class ResponsiveTwins {
    /** Each comparison reads the neighbours whole, so the later elements stay as they are. */
    private static final int MAX_COMPARED = 50;

    private ResponsiveTwins() {}

    /** Those of the elements for other screens whose words and links a neighbour has for desktops. */
    static List<Element> in(List<Element> forOtherScreens) {
        var others = new HashSet<>(forOtherScreens);
        return forOtherScreens.stream()
                .limit(MAX_COMPARED)
                .filter(element -> !element.nameIs("td") && element.hasText())
                .filter(element -> Stream.of(element.previousElementSibling(), element.nextElementSibling())
                        .anyMatch(twin -> twin != null && !others.contains(twin) && saysTheSame(element, twin)))
                .toList();
    }

    private static boolean saysTheSame(Element element, Element twin) {
        return element.text().equals(twin.text()) && links(element).equals(links(twin));
    }

    private static List<String> links(Element element) {
        return element.getElementsByTag("a").eachAttr("href");
    }
}

package org.mailfathom.web.console;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import java.io.StringReader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.kernel.RandomTokens;
import org.mailfathom.kernel.ResourceText;

/** Fills in the console's templates. Every value is escaped, and its invisible characters are made visible. */
final class Templates {
    private static final MustacheFactory FACTORY =
            new DefaultMustacheFactory(
                    name -> new StringReader(ResourceText.of(Templates.class, name.replaceFirst(".*/", "")))) {
                @Override
                public void encode(String value, Writer writer) {
                    super.encode(Inert.text(value), writer);
                }
            };

    private Templates() {}

    static void render(Page page, SignIns.@Nullable Visit visit, String section, Writer out) {
        List<Object> scopes = new ArrayList<>(List.of(
                visit == null
                        ? Map.of()
                        : Map.of(
                                "member",
                                visit.member().name(),
                                "formToken",
                                visit.formToken(),
                                "formId",
                                RandomTokens.random(""),
                                "atReviews",
                                section.matches("|/review|/upload"),
                                "atConnections",
                                section.matches("/(connections|clients|webhooks).*"),
                                "atDeliveries",
                                section.matches("/(deliveries|suppressions)"),
                                "atChanges",
                                section.equals("/changes"),
                                "atAccounts",
                                section.matches("/(accounts|jobs)")),
                page));
        FACTORY.compile(page.template() + ".html").execute(out, scopes);
    }
}

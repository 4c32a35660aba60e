package org.mailfathom.mfctl.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Json;
import org.mailfathom.mfctl.Output;
import org.mailfathom.mfctl.client.Endpoint;
import org.mailfathom.mime.PlainText;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that read the contact book, and those that erase from it. {@link ContactWrites} has the rest. */
@Command(
        name = "contact",
        description = "Looks after the contact book.",
        subcommands = {
            ContactCommand.Listing.class,
            ContactCommand.Show.class,
            ContactWrites.Create.class,
            ContactWrites.Update.class,
            ContactWrites.AddAddress.class,
            ContactWrites.RemoveAddress.class,
            ContactWrites.Promote.class,
            ContactImportCommand.class,
            ContactCommand.Export.class,
            ContactCommand.Delete.class,
            ContactCommand.DeleteCollected.class
        })
public final class ContactCommand {

    @Command(name = "list", description = "Lists contacts by name.")
    static final class Listing extends BookCommand {
        @Option(names = "--search", description = "Part of a name or address.")
        @Nullable
        String search;

        @Option(names = "--tag", description = "Only those with it.")
        @Nullable
        String tag;

        @Option(names = "--origin", description = "asserted or collected.")
        @Nullable
        String origin;

        @Mixin
        PageOptions page;

        @Override
        JsonNode ask(Endpoint endpoint) {
            return endpoint.admin(
                    page.of(route("").with("search", search).with("tag", tag).with("origin", origin)));
        }

        @Override
        String describe(JsonNode answer, Endpoint endpoint) {
            Stream<List<String>> rows = answer.path("contacts")
                    .valueStream()
                    .map(contact -> List.of(
                            contact.path("id").asText(),
                            contact.path("displayName").asText(),
                            contact.path("origin").asText(),
                            addresses(contact)));
            return answer.path("contacts").isEmpty()
                    ? "No contacts."
                    : Output.table(List.of("ID", "NAME", "ORIGIN", "ADDRESSES"), rows) + PageOptions.more(answer);
        }
    }

    @Command(name = "show", description = "Shows one contact.")
    static final class Show extends BookCommand {
        static final class Which {
            @Option(names = "--id", description = "The contact.")
            @Nullable
            String id;

            @Option(names = "--address", description = "One of its addresses.")
            @Nullable
            String address;
        }

        @ArgGroup(multiplicity = "1")
        Which which = new Which();

        @Override
        JsonNode ask(Endpoint endpoint) {
            return held(endpoint.admin(
                    which.id != null
                            ? routeOf(which.id, "")
                            : route("/by-address")
                                    .with("address", which.address)
                                    .toString()));
        }
    }

    /** A command about the contact with an id. */
    abstract static class OnOne extends BookCommand {
        @Option(names = "--id", required = true, description = "The contact.")
        String id = "";

        JsonNode current(Endpoint endpoint) {
            return held(endpoint.admin(routeOf(id, ""))).path("contact");
        }
    }

    @Command(name = "export", description = "Prints all that the book holds about one person, as JSON.")
    static final class Export extends OnOne {
        @Override
        JsonNode ask(Endpoint endpoint) {
            return held(endpoint.admin(routeOf(id, "/export")));
        }

        @Override
        String describe(JsonNode answer, Endpoint endpoint) {
            return Json.pretty(answer);
        }
    }

    @Command(name = "delete", description = "Erases a contact for good. It touches no mail.")
    static final class Delete extends OnOne {
        @Mixin
        Consent consent;

        @Override
        JsonNode ask(Endpoint endpoint) throws IOException {
            JsonNode contact = current(endpoint);
            consent.require(
                    PlainText.line("Erase " + contact.path("displayName").asText() + " (" + addresses(contact)
                            + ") for good?"),
                    "Nothing was erased.");
            return endpoint.admin("DELETE", routeOf(id, ""), null);
        }

        @Override
        String describe(JsonNode answer, Endpoint endpoint) {
            return answer.path("wasHeld").asBoolean()
                    ? "Erased. Collection will not bring them back."
                    : "It was already gone.";
        }
    }

    @Command(name = "delete-collected", description = "Erases every collected contact for good.")
    static final class DeleteCollected extends BookCommand {
        @Mixin
        Consent consent;

        @Override
        JsonNode ask(Endpoint endpoint) throws IOException {
            consent.require(
                    "Erase every collected contact at " + endpoint.url() + ", never to be collected again?",
                    "Nothing was erased.");
            return endpoint.admin("DELETE", route("/collected").toString(), null);
        }

        @Override
        String describe(JsonNode answer, Endpoint endpoint) {
            return "Collected contacts erased: " + answer.path("contactsErased").asInt() + ".";
        }
    }
}

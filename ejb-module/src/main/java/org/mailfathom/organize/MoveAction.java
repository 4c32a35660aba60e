package org.mailfathom.organize;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.mailfathom.database.Database;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Place;
import org.mailfathom.mime.PlainText;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Gravity;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Plan;
import org.mailfathom.review.Proposal;
import org.mailfathom.review.Showing;
import org.mailfathom.review.Soundness;
import org.mailfathom.review.Undoable;
import org.mailfathom.search.Selection;

/** Moves or copies emails to a folder. */
@Component
public final class MoveAction implements Undoable<Tidying> {
    private static final int FOLDERS_SHOWN = 10;

    private final Database database;
    private final Planner planner;
    private final Tidyings tidyings;
    private final Workbench bench;

    @Inject
    public MoveAction(Database database, Planner planner, Tidyings tidyings, Workbench bench) {
        this.database = database;
        this.planner = planner;
        this.tidyings = tidyings;
        this.bench = bench;
    }

    /** The folder that mail of this account would go to. One that tools may not know of does not exist. */
    public Folder destination(String accountId, String name) {
        return destination(accountId, bench.folders(accountId), name);
    }

    public boolean reaches(String accountId, String name) {
        return Routes.destination(bench.folders(accountId), name)
                .filter(MoveAction::takesMail)
                .isPresent();
    }

    public Proposal<Tidying> propose(Batch batch, String folder, boolean keepInSource) {
        var routes = new Routes(batch, keepInSource);
        Map<String, Folder> destinations = new TreeMap<>();
        Multiset<String> sources = HashMultiset.create();
        Plan plan = planner.plan(batch, (email, tree, leftOut) -> {
            Folder to = destinations.computeIfAbsent(email.accountId(), account -> destination(account, tree, folder));
            Optional<MoveItem> item = routes.of(email, tree, to, leftOut);
            item.ifPresent(found -> email.shown().stream()
                    .filter(place -> found.hops.stream().anyMatch(hop -> hop.from == place.folderId()))
                    .map(Place::path)
                    .distinct()
                    .forEach(sources::add));
            return item;
        });
        if (batch.selection() instanceof Selection selection) {
            database.run(transaction -> selection.noteMoveTo(
                    transaction, destinations.values().stream().map(Folder::id).collect(toSet())));
        }
        String verb = keepInSource ? "Copy" : "Move";
        String paths = destinations.isEmpty()
                ? folder
                : destinations.values().stream().map(Folder::path).distinct().collect(joining(" or "));
        var headline = new Headline(
                verb + " " + Planner.count(plan.size()) + " to " + paths, "", "Approve and " + Texts.caseless(verb));
        var from = new Showing.Fact(
                "From",
                Multisets.copyHighestCountFirst(sources).entrySet().stream()
                        .limit(FOLDERS_SHOWN)
                        .map(source -> new Showing.Line(source.getElement(), Planner.count(source.getCount()), null))
                        .toList());
        Tidying tidying = Planner.tidying(headline, List.of(from, Showing.Fact.of("To", paths)), batch, plan, null);
        return Proposal.inSteps(this, tidying, plan, Gravity.REVERSIBLE, Permission.FOLDERS_WRITE)
                .about(batch.only());
    }

    @Override
    public Traits<Tidying> traits() {
        return new Traits<>("move", "Move mail", Tidying.class, Lane.IMAP, Manner.IN_STEPS, Tidyings.PATIENCE);
    }

    @Override
    public Soundness soundness(Action action, Tidying tidying) {
        return tidyings.soundness(action);
    }

    @Override
    public Headline headline(Tidying tidying) {
        return tidying.headline();
    }

    @Override
    public Showing show(Action action, Tidying tidying) {
        return tidyings.show(action, tidying, MoveItem[].class);
    }

    @Override
    public Conclusion run(Attempt<Tidying> attempt) throws IOException {
        return tidyings.run(attempt, MoveItem[].class, bulk -> new Mover(bench, bulk).move());
    }

    @Override
    public Optional<Proposal<Tidying>> reversal(Action action, Tidying tidying) {
        return Planner.undo(
                this,
                action,
                tidying,
                planner.reversal(action, MoveItem[].class, MoveItem::inverse),
                Permission.FOLDERS_WRITE);
    }

    private static Folder destination(String accountId, FolderTree tree, String name) {
        Folder folder = Routes.destination(tree, name)
                .orElseThrow(
                        () -> Refusal.notFound(
                                "The account " + accountId + " has no folder "
                                        + Texts.abbreviated(PlainText.line(name), 80)
                                        + ", so nothing was moved. Use a path or a role that list_accounts shows, or call create_folder."));
        if (!takesMail(folder)) {
            throw Refusal.invalidArgument(
                    "That folder takes no mail from others. Use save_draft for a draft, and set_mail_flags for a star.");
        }
        return folder;
    }

    private static boolean takesMail(Folder folder) {
        return folder.role() != FolderRole.DRAFTS && (!folder.isView() || folder.role() == FolderRole.ALL);
    }
}

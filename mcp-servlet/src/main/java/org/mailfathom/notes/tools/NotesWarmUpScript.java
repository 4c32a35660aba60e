package org.mailfathom.notes.tools;

import jakarta.enterprise.context.Dependent;
import java.util.Map;
import org.mailfathom.notes.NotesPermissions;
import org.mailfathom.platform.mcp.WarmUpScript;
import org.mailfathom.platform.search.SimpleDocumentSearch;

/** Warms up the search of notes. That always goes by meaning too, so it only lists them where a provider would be asked. */
@Dependent
public class NotesWarmUpScript implements WarmUpScript {
    private static final String TOOL = "search_notes";

    @Override
    public String permission() {
        return NotesPermissions.NOTES_READ;
    }

    @Override
    public Call sample() {
        return new Call(TOOL, Map.of("pageSize", SimpleDocumentSearch.MAX_HITS));
    }

    @Override
    public String sampledField() {
        return "title";
    }

    @Override
    public Call call(int number, String words, boolean mayEmbed) {
        return new Call(TOOL, mayEmbed ? Map.of("queryText", words) : Map.of());
    }
}

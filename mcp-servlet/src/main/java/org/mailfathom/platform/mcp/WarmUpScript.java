package org.mailfathom.platform.mcp;

import java.util.Map;

/** The calls by which {@link ToolWarmUp} exercises one app's search. Each must be to a tool that only reads. */
public interface WarmUpScript {
    record Call(String tool, Map<String, Object> arguments) {}

    /** The one that the calls need. */
    String permission();

    /** Lists a page of the newest things. With no further page, there is too little to be worth the work. */
    Call sample();

    /** The field of the sample's result whose words are searched for. */
    String sampledField();

    /**
     * The call of that number, mostly a search for the words.
     *
     * @param mayEmbed false where a provider would embed the words, and bill for them
     */
    Call call(int number, String words, boolean mayEmbed);
}

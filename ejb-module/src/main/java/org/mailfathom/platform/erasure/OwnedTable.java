package org.mailfathom.platform.erasure;

import org.jspecify.annotations.Nullable;

/** A table whose rows belong to a member or to a resource, and are deleted when that owner is erased. */
public final class OwnedTable {
    static final String MEMBER = "";

    final String ownerKind;
    final String name;

    /** SQL with one parameter, the owner's name. */
    final String condition;

    boolean blocksReuse;
    boolean followsDefaultOwner;
    boolean keepsRows;

    @Nullable
    String countedAs;

    String inUse = "true";

    private OwnedTable(String ownerKind, String name, String condition) {
        this.ownerKind = ownerKind;
        this.name = name;
        this.condition = condition;
    }

    /** A table with a {@code member_name} column. Its rows block the reuse of that name. */
    public static OwnedTable ofMember(String name) {
        return new OwnedTable(MEMBER, name, "member_name = ?").blockingReuse();
    }

    /**
     * The rows of a table that are shared with the member, by its {@code shared_with} column. They block the reuse of that name,
     * until an observer of the erasure has ended those shares.
     */
    public static OwnedTable sharedWithMember(String name) {
        return new OwnedTable(
                        MEMBER, name, "position(' ' || cast(? as varchar) || ' ' in ' ' || shared_with || ' ') > 0")
                .blockingReuse()
                .keepingRows("true");
    }

    /** A table whose {@code requester} column begins with the member's name and a space. */
    public static OwnedTable ofRequester(String name) {
        return new OwnedTable(MEMBER, name, "position(cast(? as varchar) || ' ' in requester) = 1");
    }

    /** A table whose column holds the id of a resource of that kind. */
    public static OwnedTable ofResource(String kind, String name, String column) {
        return new OwnedTable(kind, name, column + " = ?");
    }

    /** While it has a row of a removed owner, the configuration may not give that name to another. */
    public OwnedTable blockingReuse() {
        blocksReuse = true;
        return this;
    }

    /** The default owner's rows pass to the first member whom the configuration names. */
    public OwnedTable followingDefaultOwner() {
        followsDefaultOwner = true;
        return this;
    }

    /** The preview of a member's erasure counts the rows under this field name. */
    public OwnedTable countedAs(String field) {
        countedAs = field;
        return this;
    }

    /** An observer anonymizes the rows, and they are not deleted. Only those that meet the SQL condition block reuse. */
    public OwnedTable keepingRows(String inUseCondition) {
        keepsRows = true;
        inUse = inUseCondition;
        return this;
    }
}

package org.mailfathom.mcp;

/** A bean whose {@link Tool} methods are offered. There is one for each capability. */
public interface Tools {}

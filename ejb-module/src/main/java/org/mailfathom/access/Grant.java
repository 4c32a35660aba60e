package org.mailfathom.access;

import java.util.List;
import org.mailfathom.kernel.Permission;

/**
 * What a credential may do, and the accounts that it may do it in. Outside them, nothing exists.
 *
 * @param narrowed its entry names its accounts, even if those are all that there are today
 */
public record Grant(List<Permission> permissions, List<String> accounts, boolean narrowed) {

    public boolean holds(Permission permission) {
        return permissions.contains(permission);
    }
}

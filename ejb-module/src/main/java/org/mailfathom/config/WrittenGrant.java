package org.mailfathom.config;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Spelling;
import org.mailfathom.kernel.Surface;

/** Resolves the {@code permissions} of an entry, and refuses a list that says something impossible. */
final class WrittenGrant {
    private WrittenGrant() {}

    static List<Permission> resolve(List<Value> values, Surface surface) {
        Map<Permission, String> grantedBy = new EnumMap<>(Permission.class);
        for (Value value : values) {
            for (Permission permission : reachOf(value, surface)) {
                String earlier = grantedBy.put(permission, value.text());
                if (earlier != null) {
                    throw value.refused("grants " + permission.publishedName()
                            + ", which this entry already has through \"" + earlier + "\". Keep one");
                }
            }
        }
        return List.copyOf(grantedBy.keySet());
    }

    private static List<Permission> reachOf(Value value, Surface surface) {
        var pattern = new PermissionPattern(value.text());
        List<Permission> reach = pattern.reach();
        List<String> published = Permission.names(Permission.of(surface));
        if (reach.isEmpty()) {
            throw value.refused(
                    pattern.isPattern()
                            ? "is a pattern that matches no published permission. Published here: "
                                    + String.join(", ", published)
                            : "is not a published permission. "
                                    + (value.text().contains("*") ? "A * is a wildcard only as a whole segment. " : "")
                                    + Spelling.hint(value.text(), published));
        }
        if (reach.size() == Permission.values().length) {
            throw value.refused(
                    "reaches both surfaces entirely. To grant all of this one, leave the permissions key out");
        }
        List<Permission> here = reach.stream()
                .filter(permission -> permission.surface() == surface)
                .toList();
        if (here.isEmpty()) {
            throw value.refused((pattern.isPattern() ? "matches only permissions of the " : "belongs to the ")
                    + reach.getFirst().surface().key() + " surface");
        }
        return here;
    }
}

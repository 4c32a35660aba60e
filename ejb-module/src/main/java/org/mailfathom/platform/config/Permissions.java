package org.mailfathom.platform.config;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.mailfathom.platform.core.ActionCreatingPermission;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Description;
import org.mailfathom.platform.core.FileReadingPermission;
import org.mailfathom.platform.core.UploadingPermission;

/** Lists the permissions that the platform and the installed apps declare. A permission is its published name. */
public final class Permissions {
    /** In {@code @Requires} or {@code @Tool}, stands for every permission that {@link ActionCreatingPermission}. */
    public static final String ANY_WITH_ACTIONS = "any with actions";

    /** Stands for those of them whose actions can be undone. */
    public static final String ANY_WITH_UNDO = "any with undo";

    /** Stands for every {@link UploadingPermission}. */
    public static final String ANY_WITH_UPLOADS = "any with uploads";

    /** Stands for every {@link FileReadingPermission}. */
    public static final String ANY_READING_FILES = "any reading files";

    private static final ImmutableMap<String, Field> DECLARED = Stream.concat(
                    AppDefinition.INSTALLED.stream().map(AppDefinition::permissions), Stream.of(AdminPermissions.class))
            .flatMap(declaring -> Stream.of(declaring.getFields()))
            .filter(field -> field.isAnnotationPresent(Description.class))
            .collect(ImmutableMap.toImmutableMap(Permissions::valueOf, field -> field));

    private Permissions() {}

    /** In the order of their declaration. */
    public static List<String> all() {
        return DECLARED.keySet().asList();
    }

    public static List<String> of(ApiSurface surface) {
        return all().stream().filter(name -> surface(name) == surface).toList();
    }

    /** What a grant holds if it lists no permissions. */
    public static List<String> byDefault(ApiSurface surface) {
        return of(surface).stream().filter(Permissions::isDefault).toList();
    }

    /** Whether a grant can hold it without naming its app. */
    public static boolean isDefault(String permission) {
        return surface(permission) == ApiSurface.ADMIN
                || CompanySettings.defaultApps().contains(app(permission));
    }

    /** Its second segment, which for a permission of MCP is the name of its app. */
    public static String app(String permission) {
        int start = permission.indexOf('.') + 1;
        return permission.substring(start, permission.indexOf('.', start));
    }

    /** Empty if nothing declares that name. */
    public static Optional<String> named(String name) {
        return Optional.of(name).filter(DECLARED::containsKey);
    }

    public static ApiSurface surface(String permission) {
        return permission.startsWith("mailfathom.admin.") ? ApiSurface.ADMIN : ApiSurface.MCP;
    }

    /** Completes "This credential may …". */
    public static String meaning(String permission) {
        return requireNonNull(DECLARED.get(permission), permission)
                .getAnnotation(Description.class)
                .value();
    }

    /** The permissions that an annotation names, with each group replaced by its members. */
    public static List<String> expand(String... named) {
        return Stream.of(named)
                .flatMap(name -> switch (name) {
                    case ANY_WITH_ACTIONS -> thatMakeActions(actions -> true);
                    case ANY_WITH_UNDO -> thatMakeActions(ActionCreatingPermission::undo);
                    case ANY_WITH_UPLOADS ->
                        all().stream().filter(one -> uploading(one).isPresent());
                    case ANY_READING_FILES ->
                        DECLARED.entrySet().stream()
                                .filter(entry -> entry.getValue().isAnnotationPresent(FileReadingPermission.class))
                                .map(Map.Entry::getKey);
                    default -> Stream.of(name);
                })
                .toList();
    }

    /** The tool categories that attach what is uploaded under that permission, beside those of its own tools. */
    public static List<String> uploadCategories(String permission) {
        return uploading(permission)
                .map(uploading -> List.of(uploading.toolCategories()))
                .orElse(List.of());
    }

    private static Optional<UploadingPermission> uploading(String permission) {
        return Optional.ofNullable(DECLARED.get(permission))
                .map(field -> field.getAnnotation(UploadingPermission.class));
    }

    private static Stream<String> thatMakeActions(Predicate<ActionCreatingPermission> wanted) {
        return DECLARED.entrySet().stream()
                .filter(entry -> entry.getValue().getAnnotation(ActionCreatingPermission.class)
                                instanceof ActionCreatingPermission actions
                        && wanted.test(actions))
                .map(Map.Entry::getKey);
    }

    private static String valueOf(Field constant) {
        try {
            return (String) constant.get(null);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(constant + " must be in a public class", e);
        }
    }
}

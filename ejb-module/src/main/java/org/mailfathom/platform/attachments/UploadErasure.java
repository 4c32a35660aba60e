package org.mailfathom.platform.attachments;

import com.google.auto.service.AutoService;
import jakarta.enterprise.event.Observes;
import java.util.List;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.erasure.MemberErasureEvent;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;

/** Erases the uploads of an erased member. */
@Component
@AutoService(OwnedTables.class)
public final class UploadErasure implements OwnedTables {
    @Override
    public List<OwnedTable> tables() {
        return List.of(OwnedTable.ofMember("upload"));
    }

    void discardUploads(@Observes MemberErasureEvent erasure) {
        erasure.transaction()
                .list("select id from upload where member_name = ?", row -> row.getString(1), erasure.member())
                .forEach(upload -> FileStore.discard(erasure.transaction(), upload));
    }
}

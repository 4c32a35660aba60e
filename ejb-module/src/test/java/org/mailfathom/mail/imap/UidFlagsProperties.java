package org.mailfathom.mail.imap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class UidFlagsProperties {

    @Property(tries = 200, seed = "1")
    void itHoldsWhatASortedMapHolds(
            @ForAll List<@IntRange(min = 1, max = 60) Integer> older,
            @ForAll List<@IntRange(min = 1, max = 60) Integer> newer,
            @ForAll @IntRange(min = 0, max = 61) int bound) {
        var expected = new TreeMap<Long, MailFlags>();
        UidFlags both = build(older, "old", expected).with(build(newer, "new", expected));

        var held = new LinkedHashMap<Long, MailFlags>();
        both.forEach(held::put);
        assertThat(both.size()).isEqualTo(expected.size());
        assertThat(held).containsExactlyEntriesOf(expected);
        assertThat(both.flagsOf(bound)).isEqualTo(expected.get((long) bound));
        assertThat(both.below(bound).highest(5))
                .isEqualTo(expected.headMap((long) bound, false).descendingKeySet().stream()
                        .limit(5)
                        .toList());
    }

    private static UidFlags build(List<Integer> uids, String keyword, Map<Long, MailFlags> expected) {
        var builder = new UidFlags.Builder();
        for (int at = 0; at < uids.size(); at++) {
            long uid = uids.get(at);
            MailFlags flags = MailFlags.of(false, false, keyword + at);
            builder.put(uid, flags);
            expected.put(uid, flags);
        }
        return builder.build();
    }
}

package org.mailfathom.mail.search;

import java.io.IOException;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.SearchIndexReader;

/** Gives the month of each email, as in {@code 2024-03}. The index holds mail mostly in order, so it keeps the last month at hand. */
final class MonthKeys implements EmailTally.Keys<String> {
    private final ZoneId zone;
    private List<String> month = List.of();
    private long start;
    private long end;

    MonthKeys(ZoneId zone) {
        this.zone = zone;
    }

    @Override
    public List<String> of(SearchIndexReader.Values match) throws IOException {
        long time = match.number(IndexFields.TIME);
        if (time < start || time >= end) {
            YearMonth found = YearMonth.from(Instant.ofEpochMilli(time).atZone(zone));
            month = List.of(found.toString());
            start = startOf(found);
            end = startOf(found.plusMonths(1));
        }
        return month;
    }

    private long startOf(YearMonth which) {
        return which.atDay(1).atStartOfDay(zone).toInstant().toEpochMilli();
    }
}

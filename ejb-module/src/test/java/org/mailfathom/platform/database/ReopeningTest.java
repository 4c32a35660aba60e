package org.mailfathom.platform.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.platform.config.Home;

/** H2's file stays whole through any order of stops, crashes and compactions. */
class ReopeningTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void everyCommittedRowIsThereAtEachOpening(int seed, @TempDir Path directory) throws Exception {
        var random = new Random(seed);
        H2DatabaseFile file = H2DatabaseFile.of(new Home(directory));
        Map<Integer, Integer> committed = new HashMap<>();
        for (int life = 0; life < 25; life++) {
            try (var session = file.connect();
                    Statement statement = session.connection().createStatement()) {
                statement.execute("create table if not exists note (id int primary key, text varchar)");
                Map<Integer, Integer> stored = new HashMap<>();
                try (ResultSet rows = statement.executeQuery("select id, length(text) from note")) {
                    while (rows.next()) {
                        stored.put(rows.getInt(1), rows.getInt(2));
                    }
                }
                assertThat(stored).isEqualTo(committed);

                for (int left = random.nextInt(3) * random.nextInt(40); left > 0; left--) {
                    int id = random.nextInt(200);
                    committed.put(id, random.nextInt(6_000));
                    statement.execute("merge into note values (" + id + ", repeat('x', " + committed.get(id) + "))");
                }
                switch (random.nextInt(5)) {
                    case 0 -> statement.execute("shutdown immediately");
                    case 1 -> assertThat(file.compact()).isTrue();
                    default -> statement.execute("shutdown");
                }
            }
        }
    }
}

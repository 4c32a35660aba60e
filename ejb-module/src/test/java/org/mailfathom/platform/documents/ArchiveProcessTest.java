package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.testing.Archives;

/** The samples were made by Info-ZIP, 7-Zip, GNU tar, gzip, xz, zstd, compress and Python's zipfile. */
class ArchiveProcessTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "piped.zip, -",
        "zip64.zip, a.txt",
        "bzip2.zip, a.txt",
        "lzma.zip, a.txt",
        "lzma-by-7zip.zip, a.txt",
        "deflate64.zip, a.txt",
        "after-a-line.zip, a.txt",
        "ultra.7z, Größe.txt",
        "links.tgz, ./p/a.txt",
        "pax.tar.xz, Отчёт.txt",
        "v7.tar.bz2, a.txt",
        "old.tar.Z, a.txt",
        "two-parts.log.gz, two-parts.log",
        "a.txt.zst, a.txt",
        "a.txt.lzma, a.txt"
    })
    void whatRealProgramsPackIsUnpacked(String sample, String name) throws IOException {
        ArchiveProcess.Answer answer = unpack(sample, sample(sample));

        assertThat(answer.status()).isEqualTo(ExtractionStatus.READ);
        assertThat(answer.entries()).containsExactly(new ArchiveProcess.Entry(name, 350, ExtractionStatus.READ));
        assertThat(Path.of(answer.path())).hasContent("gazebo\n".repeat(50));
    }

    @ParameterizedTest
    @CsvSource({
        "password.zip, ENCRYPTED",
        "aes.zip, ENCRYPTED",
        "password.7z, ENCRYPTED",
        "ppmd.zip, UNKNOWN_COMPRESSION",
        "ppmd.7z, UNKNOWN_COMPRESSION",
        "bcj2.7z, UNKNOWN_COMPRESSION"
    })
    void aFileThatCannotBeUnpackedIsNamedWithTheCause(String sample, ExtractionStatus cause) throws IOException {
        assertThat(unpack(sample, sample(sample)).entries())
                .containsExactly(new ArchiveProcess.Entry("a.txt", 0, cause));
    }

    @Test
    void bothFormatsOfRarAreUnpacked() throws IOException {
        byte[] content = "gazebo".getBytes(UTF_8);
        for (byte[] rar : List.of(Archives.rar4("a.txt", content), Archives.rar5("a.txt", content))) {
            assertThat(Path.of(unpack("a.rar", rar).path())).hasBinaryContent(content);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "IBM850, Kündigung Müller.txt",
        "IBM850, Größe.txt",
        "IBM850, Relevé généré.pdf",
        "IBM850, Informação.doc",
        "IBM437, Año.xls",
        "IBM866, Договор поставки.txt",
        "windows-31j, 請求書_2026年3月.txt",
        "GBK, 采购合同最终版.txt"
    })
    void aNameInTheCodePageOfThePackersMachineIsDecoded(String charset, String name) throws IOException {
        assertThat(unpack("a.zip", Archives.zip(Map.of(name, new byte[1]), Charset.forName(charset)))
                        .entries())
                .extracting(ArchiveProcess.Entry::name)
                .containsExactly(name);
    }

    @Test
    void aBombIsCutOffAtTheBudget() throws IOException {
        byte[] flat = Bytes.concat(Collections.nCopies(2_000, Archives.compressed("gz", new byte[1 << 20]))
                .toArray(byte[][]::new));
        byte[] overlapping = Archives.overlapping(Archives.zip(Map.of("zeros", new byte[300_000])), 5_000);
        for (byte[] bomb : List.of(flat, overlapping)) {
            ArchiveProcess.Answer answer = unpack("bomb", bomb);

            assertThat(answer.status()).isEqualTo(ExtractionStatus.UNPACK_LIMIT);
            assertThat(Files.size(Path.of(answer.path()))).isLessThanOrEqualTo(1 << 20);
        }
    }

    private ArchiveProcess.Answer unpack(String name, byte[] archive) throws IOException {
        return ArchiveProcess.unpack(
                Files.write(directory.resolve("archive"), archive), new ArchiveProcess.Request(name, 100, 1 << 20));
    }

    private static byte[] sample(String name) throws IOException {
        return Resources.toByteArray(ArchiveProcessTest.class.getResource("archives/" + name));
    }
}

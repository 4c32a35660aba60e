package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.junrar.Archive;
import com.github.junrar.ArchiveOptions;
import com.github.junrar.exception.RarException;
import com.github.junrar.rarfile.FileHeader;
import com.google.common.base.Strings;
import com.google.common.io.LittleEndianDataInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.commons.compress.PasswordRequiredException;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.archivers.sevenz.SevenZArchiveEntry;
import org.apache.commons.compress.archivers.sevenz.SevenZFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.LZMAInputStream;

/** The child process that unpacks archives. It tells their formats by their first bytes, and never uses a member's name as a path. */
public final class ArchiveProcess {
    private static final int MAX_DICTIONARY_KILOBYTES = 200 << 10;
    private static final String RAR = "rar";
    private static final byte[] RAR_SIGNATURE = {'R', 'a', 'r', '!'};
    private static final Set<String> COMPRESSORS = Set.of(
            CompressorStreamFactory.GZIP,
            CompressorStreamFactory.BZIP2,
            CompressorStreamFactory.XZ,
            CompressorStreamFactory.LZMA,
            CompressorStreamFactory.ZSTANDARD,
            CompressorStreamFactory.Z);

    record Request(String fileName, int maxFiles, long maxBytes) {}

    record Entry(String name, long sizeBytes, ExtractionStatus status) {}

    /**
     * The bytes of the entries lie one after the other in the file at {@code path}.
     *
     * @param status null if the file is no archive
     */
    record Answer(@Nullable ExtractionStatus status, List<Entry> entries, String path, long bytesLeft) {}

    private final Path file;
    private final ArchiveOutput output;

    private ArchiveProcess(Path file, ArchiveOutput output) {
        this.file = file;
        this.output = output;
    }

    public static void main(String[] arguments) {
        DocumentProcessLoop.serve(Request.class, ArchiveProcess::unpack);
    }

    static Answer unpack(Path file, Request request) {
        Path members = file.resolveSibling("members");
        try (var output = new ArchiveOutput(members, request.maxFiles(), request.maxBytes())) {
            ExtractionStatus status;
            try {
                status = new ArchiveProcess(file, output).unpack(request.fileName()) ? ExtractionStatus.READ : null;
            } catch (IOException | RarException | RuntimeException failure) {
                status = ArchiveOutput.causeOf(failure);
            }
            return new Answer(
                    output.isCutOff() ? ExtractionStatus.UNPACK_LIMIT : status,
                    output.entries(),
                    members.toString(),
                    output.bytesLeft());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns false if the file is no archive. */
    private boolean unpack(String fileName) throws IOException, RarException {
        try (var in = new BufferedInputStream(Files.newInputStream(file))) {
            switch (formatOf(in)) {
                case ArchiveStreamFactory.ZIP -> zip(in);
                case ArchiveStreamFactory.SEVEN_Z -> sevenZip();
                case ArchiveStreamFactory.TAR -> tar(in);
                case RAR -> rar();
                default -> {
                    return compressed(in, fileName) || zipAfterOtherBytes(fileName);
                }
            }
            return true;
        }
    }

    private void zip(InputStream in) throws IOException {
        ZipFile zip;
        try {
            zip = ZipFile.builder().setPath(file).get();
        } catch (IOException noDirectory) {
            // The directory is at the end, so a file that was cut short still has its first members.
            var members = new ZipArchiveInputStream(in, UTF_8.name(), true, true);
            for (var entry = members.getNextEntry();
                    entry != null && !output.isCutOff();
                    entry = members.getNextEntry()) {
                if (!entry.isDirectory()) {
                    output.addInSequence(entry.getName(), entry.getSize(), members::transferTo);
                }
            }
            throw noDirectory;
        }
        zip(zip);
    }

    /** A zip is read from its end, so a program that unpacks it, or a script's stray output, may come first. */
    private boolean zipAfterOtherBytes(String fileName) throws IOException {
        if (!MediaTypes.extensionOf(fileName).equals("zip")) {
            return false;
        }
        ZipFile zip;
        try {
            zip = ZipFile.builder().setPath(file).get();
        } catch (IOException noDirectory) {
            return false;
        }
        zip(zip);
        return true;
    }

    private void zip(ZipFile zip) throws IOException {
        try (zip) {
            List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
            entries.removeIf(entry -> entry.isDirectory() || entry.isUnixSymlink());
            var names = LegacyFileNames.decode(
                    entries,
                    entry -> entry.getNameSource() == ZipArchiveEntry.NameSource.NAME,
                    ZipArchiveEntry::getRawName);
            for (ZipArchiveEntry entry : entries) {
                String name = names.getOrDefault(entry, entry.getName());
                if (entry.getGeneralPurposeBit().usesEncryption()) {
                    output.addUnread(name, ExtractionStatus.ENCRYPTED);
                } else {
                    output.add(name, entry.getSize(), out -> {
                        try (InputStream member = open(zip, entry)) {
                            member.transferTo(out);
                        }
                    });
                }
            }
        }
    }

    /** Commons Compress lacks LZMA in a zip. Its stream follows a version, a length and five bytes of properties. */
    private static InputStream open(ZipFile zip, ZipArchiveEntry entry) throws IOException {
        if (entry.getMethod() != ZipMethod.LZMA.getCode()) {
            return zip.getInputStream(entry);
        }
        var raw = new LittleEndianDataInputStream(new BufferedInputStream(zip.getRawInputStream(entry)));
        raw.skipNBytes(4);
        var content = new LZMAInputStream(raw, entry.getSize(), raw.readByte(), raw.readInt());
        // It may have an end marker although its size is known.
        content.enableRelaxedEndCondition();
        return content;
    }

    private void sevenZip() throws IOException {
        try (SevenZFile archive = SevenZFile.builder()
                .setPath(file)
                .setMaxMemoryLimitKiB(MAX_DICTIONARY_KILOBYTES)
                .get()) {
            for (SevenZArchiveEntry entry : archive.getEntries()) {
                if (!entry.isDirectory()) {
                    output.addInSequence(
                            Strings.nullToEmpty(entry.getName()),
                            entry.getSize(),
                            out -> archive.getInputStream(entry).transferTo(out));
                }
            }
        }
    }

    private void rar() throws IOException, RarException {
        try (var archive = new Archive(
                file.toFile(),
                ArchiveOptions.builder()
                        .maxDictionarySize(MAX_DICTIONARY_KILOBYTES * 1024L)
                        .build())) {
            List<FileHeader> headers = archive.getFileHeaders();
            if (headers.isEmpty() && archive.isEncrypted()) {
                throw new PasswordRequiredException("The archive");
            }
            var names = LegacyFileNames.decode(
                    headers,
                    header -> !header.isUnicode() && !header.isRar5Container(),
                    FileHeader::getFileNameByteArray);
            for (FileHeader header : headers) {
                String name = names.getOrDefault(header, header.getFileName());
                if (header.isDirectory() || header.getRedirection() != null) {
                    continue;
                }
                if (header.isEncrypted()) {
                    output.addUnread(name, ExtractionStatus.ENCRYPTED);
                } else {
                    output.addInSequence(name, header.getFullUnpackSize(), out -> archive.extractFile(header, out));
                }
            }
            if (headers.isEmpty() || archive.hasBrokenHeaders()) {
                throw new IOException("The archive is damaged");
            }
        }
    }

    private void tar(InputStream in) throws IOException {
        var archive = new TarArchiveInputStream(in, UTF_8.name());
        while (!output.isCutOff() && archive.getNextEntry() instanceof TarArchiveEntry entry) {
            if (entry.isFile() && !entry.isSymbolicLink() && !entry.isLink()) {
                output.addInSequence(entry.getName(), entry.getRealSize(), archive::transferTo);
            }
        }
    }

    /** One compressed file, which may be a tar archive. */
    private boolean compressed(InputStream in, String fileName) throws IOException {
        String compressor;
        try {
            compressor = CompressorStreamFactory.detect(in);
        } catch (CompressorException none) {
            return false;
        }
        if (!COMPRESSORS.contains(compressor)) {
            return false;
        }
        try (var content = new BufferedInputStream(new CompressorStreamFactory(true, MAX_DICTIONARY_KILOBYTES)
                .createCompressorInputStream(compressor, in))) {
            if (formatOf(content).equals(ArchiveStreamFactory.TAR)) {
                tar(content);
            } else {
                output.add(
                        fileName.replaceFirst("(?i)\\.(gz|gzip|bz2|xz|lzma|zst|z)$", "")
                                .replaceFirst(".*/", ""),
                        -1,
                        content::transferTo);
            }
        }
        return true;
    }

    /** The name that {@link ArchiveStreamFactory} has for the format, or else "rar" or an empty one. */
    private static String formatOf(BufferedInputStream in) throws IOException {
        in.mark(RAR_SIGNATURE.length);
        boolean rar = Arrays.equals(in.readNBytes(RAR_SIGNATURE.length), RAR_SIGNATURE);
        in.reset();
        try {
            return rar ? RAR : ArchiveStreamFactory.detect(in);
        } catch (ArchiveException none) {
            return "";
        }
    }
}

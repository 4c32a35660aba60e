package org.mailfathom.platform.documents;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** The child process that decodes pictures, draws PDF pages and runs OCR. The first page has the index 0. */
public final class PictureProcess {
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    @JsonSubTypes({
        @JsonSubTypes.Type(Render.class),
        @JsonSubTypes.Type(FindScans.class),
        @JsonSubTypes.Type(Recognize.class)
    })
    sealed interface Request {}

    record Render(int index) implements Request {}

    /** Asks for the first pages that need OCR. */
    record FindScans(int limit) implements Request {}

    /** The languages are the same in each request to one process. */
    record Recognize(
            List<Integer> indexes,
            List<String> languages,
            @Nullable String dataDirectory) implements Request {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    @JsonSubTypes({
        @JsonSubTypes.Type(Rendered.class),
        @JsonSubTypes.Type(NoSuchPage.class),
        @JsonSubTypes.Type(Scans.class),
        @JsonSubTypes.Type(Recognized.class),
        @JsonSubTypes.Type(Unreadable.class),
        @JsonSubTypes.Type(MachineFault.class)
    })
    sealed interface Answer {}

    record Rendered(RenderedPage page) implements Answer {}

    record NoSuchPage(int pageCount) implements Answer {}

    /** @param pageName what one is called in this kind of file */
    record Scans(List<Integer> indexes, int pageCount, String pageName) implements Answer {}

    /** There is a text for each page that was asked for. */
    record Recognized(List<String> texts) implements Answer {}

    /** The file is at fault. */
    record Unreadable(ExtractionStatus status, String reason) implements Answer {}

    /** A native library, or the data of a language, cannot be loaded. */
    record MachineFault(String reason) implements Answer {}

    private final Path directory;
    private @Nullable TesseractEngine engine;

    private PictureProcess(Path directory) {
        this.directory = directory;
    }

    /** The one argument is a directory for the native libraries and their data. */
    public static void main(String[] arguments) {
        System.setProperty("org.bytedeco.javacpp.cachedir", arguments[0]);
        ImageIO.setUseCache(false);
        Jpeg2000Reader.register();
        DocumentProcessLoop.serve(Request.class, new PictureProcess(Path.of(arguments[0]))::answer);
    }

    private Answer answer(Path file, Request request) {
        if (engine == null && request instanceof Recognize first) {
            try {
                engine = new TesseractEngine(directory, first.languages(), first.dataDirectory());
            } catch (IOException | LinkageError failure) {
                return new MachineFault(failure.toString());
            }
        }
        try (PagedPicture picture = PagedPicture.open(file)) {
            return switch (request) {
                case Render render -> render(picture, render.index());
                case FindScans find -> findScans(picture, find.limit());
                case Recognize recognize -> recognize(picture, recognize.indexes());
            };
        } catch (UnreadablePictureException refused) {
            return new Unreadable(refused.status(), String.valueOf(refused.getMessage()));
        } catch (LinkageError failure) {
            return new MachineFault(failure.toString());
        } catch (IOException | RuntimeException damaged) {
            return new Unreadable(ExtractionStatus.DAMAGED, ExtractionStatus.DAMAGED.explanation());
        }
    }

    private static Answer render(PagedPicture picture, int index) throws IOException {
        int count = picture.pageCount();
        return index >= count
                ? new NoSuchPage(count)
                : new Rendered(RenderedPage.of(picture.draw(index, PagedPicture.Purpose.SHOWING), count));
    }

    private static Answer findScans(PagedPicture picture, int limit) throws IOException {
        int count = picture.pageCount();
        List<Integer> indexes = new ArrayList<>();
        for (int index = 0; index < count && indexes.size() < limit; index++) {
            if (picture.needsOcr(index)) {
                indexes.add(index);
            }
        }
        return new Scans(indexes, count, picture instanceof OfficePictures ? "Picture" : "Page");
    }

    private Answer recognize(PagedPicture picture, List<Integer> indexes) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int index : indexes) {
            texts.add(UntrustedTextCleaner.cleanAndTidy(
                    requireNonNull(engine).read(picture.draw(index, PagedPicture.Purpose.OCR))));
        }
        return new Recognized(texts);
    }
}

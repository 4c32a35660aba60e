package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import org.apache.lucene.codecs.FieldsConsumer;
import org.apache.lucene.codecs.FieldsProducer;
import org.apache.lucene.codecs.NormsProducer;
import org.apache.lucene.codecs.PostingsFormat;
import org.apache.lucene.codecs.lucene104.Lucene104Codec;
import org.apache.lucene.codecs.lucene104.Lucene104PostingsFormat;
import org.apache.lucene.index.Fields;
import org.apache.lucene.index.MergeState;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;

/** Lucene's usual codec, which takes the words of each new segment from a {@link WordBuffer}. Its files and their names are the usual ones. */
final class WordBufferCodec extends Lucene104Codec {
    private final PostingsFormat postings;

    WordBufferCodec(WordBuffer words) {
        PostingsFormat usual = new Lucene104PostingsFormat();
        postings = new PostingsFormat(usual.getName()) {
            @Override
            public FieldsConsumer fieldsConsumer(SegmentWriteState state) throws IOException {
                return new Writer(words, usual.fieldsConsumer(state));
            }

            @Override
            public FieldsProducer fieldsProducer(SegmentReadState state) throws IOException {
                return usual.fieldsProducer(state);
            }
        };
    }

    @Override
    public PostingsFormat getPostingsFormatForField(String field) {
        return postings;
    }

    private static final class Writer extends FieldsConsumer {
        private final WordBuffer words;
        private final FieldsConsumer files;

        Writer(WordBuffer words, FieldsConsumer files) {
            this.words = words;
            this.files = files;
        }

        @Override
        public void write(Fields buffered, NormsProducer norms) throws IOException {
            words.write(buffered, files, norms);
        }

        /** What is merged has its real terms already. */
        @Override
        public void merge(MergeState state, NormsProducer norms) throws IOException {
            files.merge(state, norms);
        }

        @Override
        public void close() throws IOException {
            files.close();
        }
    }
}

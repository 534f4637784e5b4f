package dev.penstock.connector.files.read;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;

import dev.penstock.error.PenstockException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A file's text: in the encoding of its byte-order mark, else in the stated one, else in UTF-8. */
public final class Text extends FilterReader {
    /** Stands for bytes that are no character. Unicode sets it aside for such use. */
    public static final char UNDECODABLE = '\uffff';

    private final Input input;
    private final Charset charset;
    private char last;

    public static Text of(Input input) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(input.open())
                .setByteOrderMarks(ByteOrderMark.UTF_8, UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
                .get();
        return new Text(
                input,
                bytes,
                bytes.hasBOM()
                        ? Charset.forName(bytes.getBOMCharsetName())
                        : input.format().encoding().orElse(StandardCharsets.UTF_8));
    }

    private Text(Input input, InputStream bytes, Charset charset) {
        super(new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODABLE))));
        this.input = input;
        this.charset = charset;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        int read = super.read(into, offset, length);
        int end = offset + read - 1;
        while (end >= offset && into[end] == ' ') {
            end--;
        }
        last = end < offset ? last : into[end];
        return read;
    }

    /** Of what has been read, blanks aside. Ctrl-Z is how old programs end a file. */
    public boolean endsInLineEnd() {
        return last == '\n' || last == '\r' || last == '\u001a';
    }

    public PenstockException undecodable(String where) {
        return input.error(
                where,
                "this is not " + charset + " text",
                null,
                "Save the file as UTF-8, or name its encoding, as in `format: {encoding: windows-1252}`.");
    }
}

package dev.penstock.connector.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.error.PenstockException;
import dev.penstock.testkit.TestParquet;
import io.airlift.compress.lz4.Lz4Compressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest {
    private final Drops drops = new Drops();

    private List<String> read(byte[] file, String settings) {
        drops.put("t.parquet", file);
        return drops.read("from: t.parquet, " + settings);
    }

    @Test
    void everyTypeKeepsItsExactValue() {
        byte[] file = TestParquet.of("""
                select true b, (-128)::tinyint t, 65535::usmallint us, 4294967295::uinteger ui, 18446744073709551615::ubigint ul,
                    0.1::float f, 'nan'::double d, -1.5::decimal(4,2) small, 12345678901234567890.123456789::decimal(38,9) big,
                    '' as nothing, null::varchar missing, '\\x00\\xff'::blob bytes, '0200-06-01 (BC)'::date bc, 'infinity'::date forever,
                    '02:30:00.5'::time clock, '1969-12-31 23:59:59.123456789'::timestamp_ns ns, '2025-03-30 02:30:00+02'::timestamptz instant,
                    'f47ac10b-58cc-4372-a567-0e02b2c3d479'::uuid u""");

        assertThat(read(file, "mode: snapshot"))
                .containsExactly(
                        "b boolean, t smallint, us integer, ui bigint, ul decimal(20,0), f real, d double, small decimal(4,2), big decimal(38,9),"
                                + " nothing varchar, missing varchar, bytes binary, bc date, forever date, clock time(6), ns timestamp(9), instant timestamptz(6), u uuid",
                        "t|-128|65535|4294967295|18446744073709551615|0.1|NaN|-1.50|12345678901234567890.123456789||<null>|\\x00ff|0200-06-01 BC|infinity"
                                + "|02:30:00.5|1969-12-31 23:59:59.123456789|2025-03-30 00:30:00+00|f47ac10b-58cc-4372-a567-0e02b2c3d479");
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "lz4_raw, parquet_version v2"})
    void everyRowGroupIsReadWithEachCodec(String codec) {
        byte[] file = TestParquet.of(
                "select i, nullif('v' || i % 3, 'v0') v from range(5000) t(i)",
                ", row_group_size 2048, compression " + codec);

        assertThat(read(file, "key: [i]").stream().skip(1))
                .isEqualTo(IntStream.range(0, 5000)
                        .mapToObj(i -> i + "|" + (i % 3 == 0 ? "<null>" : "v" + i % 3))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void readsWhatSparksLibraryWritesInManyPages(ParquetProperties.WriterVersion version) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType(
                "message m { required int64 id; optional binary name; required int96 at; }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(drops.folder.resolve("spark")))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withWriterVersion(version)
                .withPageRowCountLimit(100)
                .build()) {
            for (long id = 0; id < 1000; id++) {
                Group row =
                        new SimpleGroup(schema).append("id", id).append("at", new NanoTime(2_440_589, 1_500_000_000));
                writer.write(id % 2 == 0 ? row : row.append("name", "n" + id));
            }
        }

        assertThat(read(Files.readAllBytes(drops.folder.resolve("spark")), "columns: {name: text}"))
                .hasSize(1001)
                .endsWith("998|<null>|1970-01-02 00:00:01.5", "999|n999|1970-01-02 00:00:01.5");
    }

    @Test
    void declaredTypesConvertAndNeverRound() {
        byte[] file = TestParquet.of("select 7::double n, '03/04/2025' d, 1.255 x");

        assertThat(read(file, "columns: {n: int, d: date}, format: {date_format: day_first}"))
                .endsWith("7|2025-04-03|1.255");
        assertThatThrownBy(() -> read(file, "columns: {x: 'decimal(5,2)'}"))
                .hasMessageContainingAll("row 1, column x", "more digits");
    }

    @Test
    void nestedValuesBecomeJson() {
        byte[] file = TestParquet.of("""
   from (values ([1, null], map {'a"': [1.50]}, {on_time: true, day: date '2025-01-02', f: 'nan'::double, parts: [{n: 'x'}, null]}),
     ([], map {}, {on_time: null, day: null, f: 0.5, parts: []}), (null, null, null)) v(list, map, struct)""");

        assertThat(read(file, "mode: snapshot"))
                .containsExactly(
                        "list json, map json, struct json",
                        "[1,null]|{\"a\\\"\":[1.50]}|{\"on_time\":true,\"day\":\"2025-01-02\",\"f\":\"NaN\",\"parts\":[{\"n\":\"x\"},null]}",
                        "[]|{}|{\"on_time\":null,\"day\":null,\"f\":0.5,\"parts\":[]}",
                        "<null>|<null>|<null>");
    }

    @Test
    void aTypeThatIsNotReadMustBeExcluded() {
        byte[] file = TestParquet.of("select [interval 1 day] spans, 5 id");

        assertThatThrownBy(() -> read(file, "key: [id]")).hasMessageContainingAll("column spans", "`exclude`");
        assertThat(read(file, "exclude: [spans]")).containsExactly("id integer", "5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsHalfPrecisionAndOldListsUnderBothKindsOfOldLz4(boolean framed) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType(
                "message m { required fixed_len_byte_array(2) half (FLOAT16); required group old (LIST) { repeated int32 array; } }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(drops.folder.resolve("old")))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withCompressionCodec(CompressionCodecName.LZ4)
                .withCodecFactory(new OldLz4(framed))
                .build()) {
            for (int bits : List.of(0x3e00, 0xfbff, 0x0001, 0x7c00)) {
                Group row = new SimpleGroup(schema).append("half", Binary.fromConstantByteArray(new byte[] {
                    (byte) bits, (byte) (bits >> 8)
                }));
                row.addGroup("old").append("array", 7).append("array", bits % 2);
                writer.write(row);
            }
        }

        assertThat(read(Files.readAllBytes(drops.folder.resolve("old")), "mode: snapshot"))
                .containsExactly(
                        "half real, old json", "1.5|[7,0]", "-65504.0|[7,1]", "5.9604645E-8|[7,1]", "Infinity|[7,0]");
    }

    private record OldLz4(boolean framed)
            implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            byte[] plain = page.toInputStream().readAllBytes();
            byte[] packed = new byte[new Lz4Compressor().maxCompressedLength(plain.length)];
            int length = new Lz4Compressor().compress(plain, 0, plain.length, packed, 0, packed.length);
            byte[] frame =
                    ByteBuffer.allocate(8).putInt(plain.length).putInt(length).array();
            return BytesInput.concat(BytesInput.from(frame, 0, framed ? 8 : 0), BytesInput.from(packed, 0, length));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.LZ4;
        }

        @Override
        public BytesInputCompressor getCompressor(CompressionCodecName name) {
            return this;
        }

        @Override
        public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void release() {}
    }

    @Test
    void aDamagedFileIsReadOrRefusedAndNeverCrashes() {
        byte[] whole = TestParquet.of(
                "select i, 'v' || i % 3 v, date '2025-01-01' + i::int d, i / 4 f, i::decimal(20,2) n, [{a: i}, null] l from range(40) t(i)");
        int refused = 0;
        for (int seed = 0; seed < 200; seed++) {
            byte[] bytes = RandomFilesTest.damage(whole, new Random(seed));
            Throwable fault = catchThrowable(() -> read(bytes, "key: [i]"));
            if (fault != null) {
                assertThat(fault).as("seed %d", seed).isInstanceOf(PenstockException.class);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(100);
    }
}

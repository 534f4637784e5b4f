package dev.penstock.connector.files.xlsx;

import dev.penstock.connector.files.read.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;

/** A workbook as the zip archive that it is. The sizes that it states for its parts may be untrue, so it is unpacked to see. */
final class Archive {
    /** All but the sheets is held in memory, above all the texts that cells share. */
    private static final long MOST_HELD = Runtime.getRuntime().maxMemory() / 4;

    private Archive() {}

    static void requireSound(Input input) {
        try (ZipFile zip = new ZipFile(input.path().toFile())) {
            if (zip.getEntry("[Content_Types].xml") == null
                    || zip.stream().noneMatch(entry -> entry.getName().matches("(?i).*workbook\\d*\\.xml"))) {
                throw input.error(
                        "it is a zip archive, and no .xlsx workbook", "Unpack it, or save it as .xlsx or CSV.");
            }
            long size = Files.size(input.path());
            input.requireModestExpansion(
                    size, zip.stream().mapToLong(ZipEntry::getSize).sum());
            for (ZipEntry entry : zip.stream()
                    .filter(part -> part.getName().matches("(?i).*\\.(xml|rels)"))
                    .toList()) {
                if (entry.getName().matches("(?i).*(sharedStrings|styles|workbook)[^/]*")
                        && entry.getSize() > MOST_HELD) {
                    throw input.error(
                            "its texts take more than the limit of " + (MOST_HELD >> 20)
                                    + " MB, a quarter of Java's memory",
                            "Save it as CSV, or give Java more with -Xmx.");
                }
                requireAsStated(input, zip, entry);
            }
        } catch (ZipException e) {
            throw input.error(
                    "it is a workbook or a zip archive, and is cut short or damaged", "Deliver it again, whole.");
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }

    private static void requireAsStated(Input input, ZipFile zip, ZipEntry entry) throws IOException {
        try (CheckedInputStream part = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            IOUtils.skip(part, entry.getSize());
            if (part.read() >= 0 || part.getChecksum().getValue() != entry.getCrc()) {
                throw input.error("it is damaged", "Deliver it again.");
            }
        }
    }

    /** Styles are optional, and programs that write plain values leave them out. */
    static boolean hasStyles(Input input) throws IOException {
        try (ZipFile zip = new ZipFile(input.path().toFile())) {
            return zip.stream().anyMatch(entry -> entry.getName().matches("(?i).*styles[^/]*\\.xml"));
        }
    }
}

package dev.penstock.connector.files.xlsx;

import dev.penstock.connector.files.read.Input;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.CellAddress;
import org.jspecify.annotations.Nullable;

/**
 * Tells a formula that was never worked out from one whose result is an empty text. The library gives null for both, so
 * the sheets are read once more when the first is met. A place counts as unsaved if it is so on any sheet.
 */
final class UnsavedFormulas {
    private final Input input;
    private @Nullable Map<Integer, BitSet> rowsByColumn;

    UnsavedFormulas(Input input) {
        this.input = input;
    }

    boolean includes(CellAddress cell) {
        if (rowsByColumn == null) {
            rowsByColumn = find();
        }
        return rowsByColumn.getOrDefault(cell.getColumn(), new BitSet()).get(cell.getRow());
    }

    private Map<Integer, BitSet> find() {
        Map<Integer, BitSet> found = new HashMap<>();
        XMLInputFactory xml = XMLInputFactory.newDefaultFactory();
        xml.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (ZipFile zip = new ZipFile(input.path().toFile())) {
            for (ZipEntry sheet : zip.stream()
                    .filter(part -> part.getName().matches("(?i).*sheet[^/]*\\.xml"))
                    .toList()) {
                collect(xml.createXMLStreamReader(zip.getInputStream(sheet)), found);
            }
        } catch (IOException | XMLStreamException e) {
            throw input.unreadable(e);
        }
        return found;
    }

    private static void collect(XMLStreamReader sheet, Map<Integer, BitSet> found) throws XMLStreamException {
        String place = null;
        boolean unsaved = false;
        while (sheet.hasNext()) {
            int event = sheet.next();
            String name = sheet.hasName() ? sheet.getLocalName() : "";
            if (event == XMLStreamConstants.START_ELEMENT && name.equals("c")) {
                place = "str".equals(sheet.getAttributeValue(null, "t")) ? null : sheet.getAttributeValue(null, "r");
                unsaved = false;
            } else if (event == XMLStreamConstants.START_ELEMENT && (name.equals("f") || name.equals("v"))) {
                unsaved = name.equals("f") || (unsaved && sheet.getElementText().isEmpty());
            } else if (event == XMLStreamConstants.END_ELEMENT && name.equals("c") && unsaved && place != null) {
                CellAddress cell = new CellAddress(place);
                found.computeIfAbsent(cell.getColumn(), column -> new BitSet()).set(cell.getRow());
            }
        }
    }
}

package dev.penstock.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.penstock.store.Storage;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/testkit/"))
            .importPackages("dev.penstock");

    @ParameterizedTest
    @ValueSource(strings = {"loader", "audit", "publish", "monitor"})
    void onlyTheCommandSeesAService(String service) {
        String own = "dev.penstock." + service + "..";
        assertThat(PRODUCT.containPackage("dev.penstock." + service)).isTrue();

        noClasses()
                .that()
                .resideOutsideOfPackages(own, "dev.penstock.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(own)
                .check(PRODUCT);
    }

    @Test
    void quarkusStaysAtTheEdge() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.penstock.*.quarkus")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.quarkus..",
                        "jakarta.enterprise..",
                        "jakarta.inject..",
                        "org.eclipse.microprofile..",
                        "io.micrometer..")
                .check(PRODUCT);
    }

    @Test
    void packagesStandInNoCycle() {
        slices().matching("dev.penstock.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noServiceNamesAVendor() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..loader..",
                        "..audit..",
                        "..publish..",
                        "..monitor..",
                        "..service..",
                        "..ledger..",
                        "..store..",
                        "..check..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..postgres..", "..sqlserver..", "..mysql..", "..warehouse.fabric..", "..connector.files..")
                .check(PRODUCT);
    }

    @Test
    void nothingNamesADatabaseThatIsOnlyASource() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..connector.mysql")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..connector.mysql")
                .check(PRODUCT);
    }

    @Test
    void onlyTheLoaderPicksOutAKindOfCheck() {
        noClasses()
                .that()
                .resideInAnyPackage("..audit..", "..publish..", "..monitor..", "..lakeviews..", "dev.penstock.check")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..check.kind")
                .check(PRODUCT);
    }

    @Test
    void onlyTheStoreAndTheLoadOfSuchARunKnowHowItIsKeptInPlace() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..store")
                .and()
                .haveNameNotMatching(".*[.](InPlaceLoad|RunClones)")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Storage.InPlace.class, Storage.Versions.class)
                .check(PRODUCT);
    }

    @Test
    void onlyTheStoreNamesTheRunColumns() throws IOException {
        assertThat(sourcesThatHold("_penstock_(added|removed)|\"_(added|removed)\""))
                .isNotEmpty()
                .allMatch(file -> file.getParent().endsWith("store"));
    }

    @Test
    void onlyTheLedgerHasLedgerSql() throws IOException {
        assertThat(sourcesThatHold("(?<!its row )(from|join|into|update) dq[.]"))
                .isNotEmpty()
                .allMatch(file -> file.getParent().endsWith("ledger"));
    }

    /** The class files do not tell where a text comes from. */
    private static List<Path> sourcesThatHold(String pattern) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(TestServers.checkout())) {
            for (Path file : files.filter(path ->
                            path.toString().matches(".*/src/main/java/dev/penstock/(?!torture|bench|testkit).*[.]java"))
                    .toList()) {
                if (Pattern.compile(pattern).matcher(Files.readString(file)).find()) {
                    found.add(file);
                }
            }
        }
        return found;
    }

    static List<Arguments> vendors() {
        return List.of(
                Arguments.of("org.postgresql..", new String[] {"..postgres"}),
                Arguments.of("com.microsoft.sqlserver..", new String[] {"..sqlserver.."}),
                Arguments.of("org.apache.kafka..", new String[] {"..messaging.kafka"}),
                Arguments.of("kafka..", new String[] {"dev.penstock.embedded"}),
                Arguments.of("com.azure..", new String[] {"dev.penstock.azure..", "..eventhubs..", "..sqlserver.."}),
                Arguments.of("org.mariadb..", new String[] {"..mysql"}),
                Arguments.of("org.dhatim..", new String[] {"..files.xlsx"}),
                Arguments.of("de.siegmar..", new String[] {"..files.csv"}),
                Arguments.of("org.apache.parquet..", new String[] {"..files.parquet", "..warehouse.fabric.."}),
                Arguments.of("io.agroal..", new String[] {"..warehouse.jdbc"}));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("vendors")
    void aVendorsLibraryStaysInItsAdapter(String vendor, String[] adapters) {
        noClasses()
                .that()
                .resideOutsideOfPackages(adapters)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(vendor)
                .check(PRODUCT);
    }
}

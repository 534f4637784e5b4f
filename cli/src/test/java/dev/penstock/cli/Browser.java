package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The Chromium on the PATH, driven by keyboard alone. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .withTimeout(Served.TIMEOUT)
                        .build(),
                options);
    }

    static boolean isInstalled() {
        return onPath("chromium").isPresent() && onPath("chromedriver").isPresent();
    }

    private static Optional<File> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }

    void open(String url) {
        driver.get(url);
    }

    /** Waits for the page to say all of these. */
    void sees(String... texts) {
        eventually(() -> assertThat(text()).contains(texts));
    }

    String text() {
        return driver.findElement(By.tagName("body")).getText();
    }

    void follow(String link) {
        eventually(() -> driver.findElement(By.linkText(link)).sendKeys(Keys.ENTER));
    }

    void press(String button) {
        eventually(() ->
                driver.findElement(By.xpath("//button[.='" + button + "']")).sendKeys(Keys.ENTER));
    }

    void type(String field, String text) {
        eventually(() -> driver.findElement(By.name(field)).sendKeys(text));
    }

    void forgetCookies() {
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    void inAnotherTab(Runnable steps) {
        String first = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        steps.run();
        driver.close();
        driver.switchTo().window(first);
    }

    void narrowTo(int pixels) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 800, "deviceScaleFactor", 1, "mobile", true));
    }

    Object evaluate(String script) {
        return driver.executeScript(script);
    }

    /** A page may be loading, or replacing a block, at any moment. */
    private static void eventually(Runnable step) {
        await().atMost(Served.TIMEOUT)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step::run);
    }

    @Override
    public void close() {
        driver.quit();
    }
}

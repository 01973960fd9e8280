package dev.slotgate.e2e.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Waits;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. A live page replaces its elements at any moment, so none is kept between calls. */
final class Browser implements AutoCloseable {
    /** Selenium warns that it has no DevTools bindings for this version, which nothing here uses. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver driver;

    Browser() {
        Optional<File> chromium = onPath("chromium");
        Optional<File> chromedriver = onPath("chromedriver");
        assumeTrue(chromium.isPresent() && chromedriver.isPresent(), "chromium and chromedriver are not both on PATH");
        SELENIUM.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1280,900");
        if (Owner.isRoot()) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.orElseThrow())
                        .build(),
                options);
    }

    void open(Object address) {
        driver.get(address.toString());
    }

    String address() {
        return driver.getCurrentUrl();
    }

    void type(String selector, String text) {
        driver.findElement(By.cssSelector(selector)).sendKeys(text);
    }

    void click(String selector) {
        Waits.await("a click on " + selector)
                .ignoreException(StaleElementReferenceException.class)
                .untilAsserted(
                        () -> driver.findElement(By.cssSelector(selector)).click());
    }

    List<String> texts(String selector) {
        Object found = run("return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector);
        return ((List<?>) found).stream().map(Object::toString).toList();
    }

    void awaitTexts(String selector, Object... expected) {
        Waits.await(selector)
                .untilAsserted(() -> assertThat(texts(selector))
                        .isEqualTo(Stream.of(expected).map(Object::toString).toList()));
    }

    void back() {
        driver.navigate().back();
    }

    /** Presses on an element, and lets go only after {@code meanwhile}. */
    void clickSlowly(String selector, Runnable meanwhile) {
        new Actions(driver)
                .clickAndHold(driver.findElement(By.cssSelector(selector)))
                .perform();
        meanwhile.run();
        new Actions(driver).release().perform();
    }

    void replaceCookies(String value) {
        driver.manage().getCookies().forEach(cookie -> driver.manage().addCookie(new Cookie(cookie.getName(), value)));
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** What the browser has complained of since the last call: script errors and breaches of the content policy. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("status of 401"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static Optional<File> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .map(Path::toFile)
                .findFirst();
    }
}

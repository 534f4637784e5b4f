package dev.penstock.pipeline;

import dev.penstock.text.Secret;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where to tell people, and of what.
 *
 * @param includeRows whether an alert may show some failing rows
 */
public record AlertSpec(Target target, Set<Kind> events, boolean includeRows) {
    public enum Kind {
        HELD,
        FAILED,
        LATE,
        QUARANTINED,
        RECOVERED,
        PUBLISHED
    }

    public sealed interface Target {}

    public record Webhook(Secret url, Optional<Secret> signingSecret) implements Target {}

    public record Teams(Secret url) implements Target {}

    public record Slack(Secret url) implements Target {}

    public record Email(List<String> to, Smtp smtp) implements Target {}

    public record Smtp(
            String host,
            int port,
            Tls tls,
            String from,
            Optional<String> user,
            Optional<Secret> password,
            Optional<OAuth> oauth) {}

    /** A token of this identity takes the place of the password. */
    public record OAuth(AzureSpec identity, String scope) {}

    public enum Tls {
        STARTTLS(587),
        IMPLICIT(465),
        NONE(25);

        private final int usualPort;

        Tls(int usualPort) {
            this.usualPort = usualPort;
        }

        public int usualPort() {
            return usualPort;
        }
    }
}

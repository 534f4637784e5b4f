package dev.penstock.monitor.lineage;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.ledger.Ledger;
import dev.penstock.monitor.channel.Delivery;
import dev.penstock.pipeline.LineageSpec;
import dev.penstock.pipeline.Pipeline;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientException;
import io.openlineage.client.transports.ApiKeyTokenProvider;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import io.openlineage.client.transports.HttpTransportResponseException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A server that takes OpenLineage events. They wait in the alerts' queue, so no load waits for it. */
public record LineageReceiver(Pipeline pipeline, LineageSpec spec, Ledger ledger) {
    /** Its queue's name. */
    public static final String ID = "lineage";

    private static final int TIMEOUT_MILLIS = 5000;

    /** The run that has come to an end by this event, if one has. */
    public static Optional<Long> runEndedBy(Event event) {
        return event.data() instanceof Payload.AuditFailed held
                ? Optional.of(held.run())
                : event.data() instanceof Payload.Published published ? Optional.of(published.run()) : Optional.empty();
    }

    public String name() {
        return "OpenLineage at " + URI.create(spec.url().reveal()).getHost();
    }

    public Delivery deliver(Event end) {
        List<OpenLineage.RunEvent> events = ledger.read(records -> runEndedBy(end)
                .flatMap(records.runs()::find)
                .map(run -> new LineageEvents(
                                pipeline,
                                spec.namespace(),
                                end,
                                run,
                                records.runs().manifest(run.id()))
                        .of(records.audits().results(run.id())))
                .orElse(List.of()));
        try (HttpTransport transport = new HttpTransport(settings())) {
            events.forEach(transport::emit);
            return new Delivery.Taken();
        } catch (HttpTransportResponseException e) {
            String reason = "it answered with status " + e.getStatusCode();
            return e.getStatusCode() == 400 || e.getStatusCode() == 422
                    ? new Delivery.Refused(reason)
                    : new Delivery.TryAgain(reason, Duration.ZERO);
        } catch (OpenLineageClientException | IOException e) {
            return new Delivery.TryAgain("it could not be reached", Duration.ZERO);
        }
    }

    private HttpConfig settings() {
        HttpConfig settings = new HttpConfig();
        settings.setUrl(URI.create(spec.url().reveal().replaceFirst("^([^/]*//[^/]*)/$", "$1")));
        settings.setTimeoutInMillis(TIMEOUT_MILLIS);
        spec.apiKey().ifPresent(key -> {
            ApiKeyTokenProvider bearer = new ApiKeyTokenProvider();
            bearer.setApiKey(key.reveal());
            settings.setAuth(bearer);
        });
        return settings;
    }
}

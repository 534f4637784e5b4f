package dev.penstock.torture.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Customers and their orders, as a source or a run has them. */
record People(Map<Integer, String> emails, Map<Integer, Order> orders) {
    /** @param customer 0 for none */
    record Order(int customer, int total) {}

    static People none() {
        return new People(new TreeMap<>(), new TreeMap<>());
    }

    /** What readers are to get of this source, where that is the last verified run. */
    People sortedOut(People verified) {
        People shown = none();
        emails.forEach((id, email) -> Optional.ofNullable(email.contains("@") ? email : verified.emails.get(id))
                .ifPresent(good -> shown.emails.put(id, good)));
        orders.forEach((id, order) -> Optional.ofNullable(
                        order.total() >= 0
                                        && shown.emails.containsKey(order.customer())
                                        && emails.containsKey(order.customer())
                                ? order
                                : verified.orders.get(id))
                .ifPresent(good -> shown.orders.put(id, good)));
        // A delete waits while a version that is kept refers to the row.
        shown.orders.values().stream()
                .map(Order::customer)
                .filter(id -> id > 0)
                .forEach(id -> shown.emails.computeIfAbsent(id, verified.emails::get));
        return shown;
    }

    /** @param staying the orders that the source still has */
    void erase(int customer, Set<Integer> everHers, Set<Integer> staying) {
        emails.remove(customer);
        orders.keySet().removeIf(id -> everHers.contains(id) && !staying.contains(id));
        orders.replaceAll((id, order) -> order.customer() == customer ? new Order(0, order.total()) : order);
    }

    List<String> customerRows() {
        return emails.entrySet().stream()
                .map(row -> row.getKey() + " " + row.getValue())
                .toList();
    }

    List<String> orderRows() {
        return orders.entrySet().stream()
                .map(row -> row.getKey() + " " + row.getValue().customer() + " "
                        + row.getValue().total())
                .toList();
    }

    /** Those of the model {@code spend}. */
    List<String> spendRows() {
        return emails.entrySet().stream()
                .map(row -> row.getKey() + " " + row.getValue() + " "
                        + orders.values().stream()
                                .filter(order -> order.customer() == row.getKey())
                                .mapToInt(Order::total)
                                .sum())
                .toList();
    }
}

"""The HTTP server, to which Pub/Sub pushes requests.

A push passes through `routes`, `tokens` and `pubsub` to the `worker`. That takes one of the
`leases` and makes an `attempt`, which checks the request in `admission` and works for one slice.

`web` is another server, for the chat on this machine.
"""

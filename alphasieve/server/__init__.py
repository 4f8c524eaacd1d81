"""The HTTP server, to which Pub/Sub pushes requests.

<<<<<<< HEAD
A push passes through `routes`, `tokens` and `pubsub` to the `worker`. That takes one of the
`leases` and makes an `attempt`, which checks the request in `admission` and works for one slice.
=======
A push passes through `routes`, `tokens` and `envelope` to the `worker`. That takes one of the
`leases` and makes an `attempt`: it checks the request in `admission`, and runs one of its `slices`.

`web` is another server, for the chat on this machine.
>>>>>>> 173961b (wip)
"""

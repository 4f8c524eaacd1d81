"""Each API's requests and replies, and what its documentation says that it refuses."""

import re


class RefusedError(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def require(condition, message):
    if not condition:
        raise RefusedError(message)


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    children += [*schema.get("$defs", {}).values(), *filter(None, [schema.get("items")])]
    for child in children:
        yield from nodes(child)


def require_keywords(schema, allowed):
    common = "type title description enum anyOf items properties required additionalProperties"
    for node in nodes(schema):
        unknown = node.keys() - {*common.split(), "$ref", "$defs", *allowed.split()}
        require(not unknown, f"schema keywords are not supported: {unknown}")


def require_closed(schema):
    for node in nodes(schema):
        closed = node.get("type") != "object" or node.get("additionalProperties") is False
        require(closed, "schema: additionalProperties must be false")


class Claude:
    model = "sonnet"
    id = "claude-sonnet-5-6"
    key_variable, url_variable, url_path = "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", ""
    wrong_key_status = 401

    def key(self, headers):
        return headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")

    def read(self, path, body):
        """The model, the instruction, the message, the schema and the limit on the reply."""
        if path.partition("?")[0] != "/v1/messages":
            raise RefusedError("not found", 404)
        require(body.get("max_tokens", 0) >= 1, "max_tokens: field required")
        require(not body.keys() & {"temperature", "top_p", "top_k"}, "sampling was removed")
        forced = body.get("tool_choice", {}).get("type") in ("tool", "any")
        require(not forced, "this model does not support a forced tool_choice")
        require(body.get("thinking", {}).get("type", "adaptive") == "adaptive", "thinking is on")
        require(body["messages"][-1]["role"] == "user", "this model does not support prefill")
        blocks = [*body["system"], *(block for m in body["messages"] for block in m["content"])]
        require(all(block["text"].strip() for block in blocks), "text blocks must be non-empty")
        require(sum("cache_control" in block for block in blocks) <= 4, "too many breakpoints")
        if schema := body.get("output_config", {}).get("format", {}).get("schema"):
            self._check(schema)
        instruction, message = (block["text"] for block in blocks)
        return body["model"], instruction, message, schema, body["max_tokens"]

    def _check(self, schema):
        require_keywords(schema, "const allOf default format pattern minItems")
        require_closed(schema)
        unions = optional = 0
        for node in nodes(schema):
            require(not ("anyOf" in node and "type" in node), "schema: anyOf beside type")
            require(node.get("minItems", 0) <= 1, "schema: minItems must be 0 or 1")
            unions += "anyOf" in node or isinstance(node.get("type"), list)
            optional += len(node.get("properties", {}).keys() - set(node.get("required", ())))
        require(unions <= 16, f"schema has too many parameters with union types ({unions})")
        require(optional <= 24, f"schema has too many optional parameters ({optional})")

    def answer(self, model, reply):
        thinking = {"type": "thinking", "thinking": '{"a": "thought"}', "signature": "signed"}
        endings = {"done": "end_turn", "truncated": "max_tokens", "refused": "refusal"}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [thinking, *([{"type": "text", "text": reply.text}] if reply.text else [])],
            "stop_reason": endings[reply.ending],
            "usage": {
                "input_tokens": reply.fresh,
                "cache_read_input_tokens": reply.cached,
                "cache_creation_input_tokens": reply.written,
                "output_tokens": reply.output + reply.thinking,
            },
        }

    def error(self, status, message):
        return {"type": "error", "error": {"type": "api_error", "message": message}}


class Gemini:
    model = "gemini"
    id = "gemini-3.8-flash"
    key_variable, url_variable, url_path = "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", ""
    wrong_key_status = 400

    def key(self, headers):
        return headers.get("x-goog-api-key")

    def read(self, path, body):
        if not (route := re.fullmatch(r"/v1beta/models/([\w.-]+):generateContent", path)):
            raise RefusedError("not found", 404)
        config = body["generationConfig"]
        require("labels" not in body, "labels are not supported in the Gemini API")
        require(body["contents"][-1]["role"] == "user", "the last turn must be the user's")
        require("responseSchema" not in config, "responseSchema: unknown additional_properties")
        if schema := config.get("responseJsonSchema"):
            require(config.get("responseMimeType") == "application/json", "a schema needs JSON")
            require_keywords(schema, "format minimum maximum minItems maxItems prefixItems")
        (message,) = (part["text"] for turn in body["contents"] for part in turn["parts"])
        instruction = body["systemInstruction"]["parts"][0]["text"]
        return route[1], instruction, message, schema, config["maxOutputTokens"]

    def answer(self, model, reply):
        endings = {"done": "STOP", "truncated": "MAX_TOKENS", "refused": "SAFETY"}
        candidate = {"finishReason": endings[reply.ending]}
        if reply.text:
            candidate["content"] = {"role": "model", "parts": [{"text": reply.text}]}
        return {
            "candidates": [candidate],
            "modelVersion": model,
            "usageMetadata": {
                "promptTokenCount": reply.input,
                "cachedContentTokenCount": reply.cached,
                "candidatesTokenCount": reply.output,
                "thoughtsTokenCount": reply.thinking,
                "totalTokenCount": reply.input + reply.output + reply.thinking,
            },
        }

    def error(self, status, message):
        return {"error": {"code": status, "message": message, "status": "UNKNOWN"}}


class OpenAi:
    model = id = "openai:local-model"
    key_variable, url_variable, url_path = "OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1"
    wrong_key_status = 401

    def key(self, headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    def read(self, path, body):
        if path != "/v1/chat/completions":
            raise RefusedError("not found", 404)
        require(None not in body.values(), "Value is not nullable")
        require(body.get("tools") or not body.get("tool_choice"), "tool_choice needs tools")
        reasons = re.match(r"o\d|gpt-[56]", body["model"])
        require(not (reasons and "max_tokens" in body), "use max_completion_tokens instead")
        wanted = (body.get("response_format") or {}).get("json_schema", {})
        if schema := wanted.get("schema"):
            require(re.fullmatch(r"[\w-]{1,64}", wanted["name"]), "schema: invalid name")
            require(schema.get("type") == "object", "schema: the root must be an object")
            require_keywords(schema, "const format pattern minimum maximum minItems maxItems")
            require_closed(schema)
            for node in nodes(schema):
                whole = node.get("properties", {}).keys() == set(node.get("required", ()))
                require(whole, "schema: every property must be required")
        instruction, message = (turn["content"] for turn in body["messages"])
        limit = body.get("max_tokens") or body["max_completion_tokens"]
        return body["model"], instruction, message, schema, limit

    def answer(self, model, reply):
        endings = {"done": "stop", "truncated": "length", "refused": "content_filter"}
        message = {"role": "assistant", "content": reply.text or None}
        output = reply.output + reply.thinking
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": model,
            "choices": [{"index": 0, "message": message, "finish_reason": endings[reply.ending]}],
            "usage": {
                "prompt_tokens": reply.input,
                "completion_tokens": output,
                "total_tokens": reply.input + output,
                "prompt_tokens_details": {"cached_tokens": reply.cached},
                "completion_tokens_details": {"reasoning_tokens": reply.thinking},
            },
        }

    def error(self, status, message):
        return {"error": {"message": message, "type": "invalid_request_error", "code": None}}


VENDORS = {"claude": Claude(), "gemini": Gemini(), "openai": OpenAi()}

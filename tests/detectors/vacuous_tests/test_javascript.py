"""vacuous-tests on jest, vitest, mocha and node:test."""

import pytest

from tests.support import findings_in

NO_ASSERTION = {"enable": ["no-assertion"]}


def found(source, path="a.test.ts", others=(), **keys):
    return [f.rule for f in findings_in("vacuous-tests", {path: source, **dict(others)}, **keys)]


def in_a_test(body):
    return f'it("a", async (t) => {{\n{body}\n}});'


@pytest.mark.parametrize(
    "body",
    [
        "expect(true).toBe(false)",
        "expect(screen.getByRole('textbox'))",
        "expect(await findAllByText('a'))",
        "expect(a).not.toBe(a)",
        "expect(a).toBe(true)",
        "expect(new A()).toEqual(new A())",
        "expect(a || 1).toBe(1)",
        "expect(1).toBeOneOf(a)",
        "assert(false)",
        "assert.ok(0x0)",
        "expect.assertions(1); on(() => expect(true).toBe(true))",
        "a === 1 || fail()",
        "a instanceof B; // true",
        't.test("b", { skip: true }, () => expect(true).toBe(true))',
        "a.filter((n) => { return n > 1 })",
        "try { a < b } catch (e) { expect(e).toBeDefined() }",
        "// @ts-expect-error\na === 1",
        "expect(a).to.not.exist",
        "a.should.be.ok",
        "await expect(a).resolves.toBe(1)",
        "await expect.poll(f).toBe(1)",
        "const check = expect(a); check.toBe(1)",
        "expect(a, 'to be', 1)",
        "expect(2)",
        "expect.extend(matchers)",
        "expectTypeOf(a).toBeString()",
        "assert(spy.calledOnce)",
        "spy.should.have.been.calledWith(1)",
        "mock.calledWith(1).mockReturnValue(2)",
        "assert.ok(a === 1, 2)",
        "assert.ok(a, true)",
        "assert.ok(a, message)",
        "try { assert(a) } catch (e) { console.log(e); throw e }",
        "try { assert(a) } finally { close() }",
        "try { f() } catch (e) { expect(e.code).toBe(1) }",
        "try { assert(a) } catch { return } throw new Error('passed')",
        "try { on(() => assert(a)) } catch {}",
        "try { expect.soft(a).toBe(1) } catch {}",
        "return f().then(() => assert(a)).catch(done)",
        "return f().catch(() => {}).then(() => assert(a))",
        "if (a) return; assert(b)",
        "t.skip(); return; assert(a)",
        "switch (a) { case 1: break; default: assert(b) }",
        "expect(() => { expect(a).toBe(1) }).toThrow()",
        "expect(() => { const a = f(); expect(a.g()).toBe(1) }).toThrow()",
        "expect(() => { f(); expect(a).toBe(1) }).not.toThrow()",
        "assert.throws(() => { f(); assert(a) }, AssertionError)",
    ],
)
def test_sound_statements(body):
    assert found(in_a_test(body)) == []


@pytest.mark.parametrize(
    "source",
    [
        'it("is equal to itself", () => { expect(a).toEqual(a) })',
        'it("caches its total", () => { expect(a.total).toBe(a.total) })',
        'function expect(a) { assert(a) }\nit("a", () => { expect(f()) })',
        'it.todo("a"); xit("b", () => {}); test("c", { skip: true }, () => {})',
        'it("times out", (done) => {})',
        'test.fails("a", () => {})',
        'describe("a", () => {}); beforeEach(() => {})',
        "/a/.test(b); test.skip(isSlow, 'slow')",
        '// it("a", () => {})\nconst text = `expect(true).toBe(true)`',
    ],
)
def test_sound_files(source):
    assert found(source) == []


STATEMENTS = {
    "always-true": [
        "expect(1).toEqual(1)",
        "expect('a').toBe(\"a\")",
        "expect(true).to.be.true",
        "expect([]).toBeDefined()",
        "expect(false).toBeFalsy()",
        "expect(a.b).to.deep.equal(a.b)",
        "expect(a as A).toBe(a!)",
        "expect(a === a).toBe(true)",
        "expect(a || true).toBeTruthy()",
        "assert('a === b')",
        "assert(a.length >= 0)",
        "t.assert.strictEqual(a, a)",
        "await waitFor(() => expect(true).toBe(true))",
    ],
    "missing-assert": [
        "a === 1",
        "a > 1 && b instanceof B",
        "return a == 1",
        "on(() => { a !== 1 })",
    ],
    "unfinished-assertion": [
        "expect(a === 1)",
        "expect(screen.queryByText('a'))",
        "expect(screen.findByText('a'))",
        "await expect(f())",
        "await expect(f()).rejects",
        "expect(a, 'object')",
        "expect(a).to.be",
        "expect(a).not.toHaveBeenCalled",
        "expect(f).to.throw",
        "a.should.equal",
        "sinon.assert.calledOnce",
        "expect.hasAssertions",
        "for (const n of a) expect(n)",
    ],
    "false-mock-check": [
        "spy.calledOnce",
        "a.spy.calledOnceWithExactly(1)",
        "const spy = sinon.spy(); assert(spy.calledWith)",
    ],
    "value-as-message": [
        "assert(a, 1)",
        "assert.isTrue(a, expected)",
        "assert.ok(typeOf(a), 'string')",
    ],
    "swallowed-assertion": [
        "try { await expect(a).resolves.toBe(1) } catch (e) { console.error(e) }",
        "try { assert.equal(a, 1); done() } catch { done() }",
        "try { f(); throw new Error('should have thrown') } catch { /* as expected */ }",
        "await f().then((a) => expect(a).toBe(1)).catch(() => {})",
        "return f().then((a) => { assert(a) }).catch(console.error)",
    ],
    "unreachable-assertion": [
        "return f(); expect(a).toBe(1); expect(b).toBe(2)",
        "for (const n of a) { break; assert(n) }",
        "if (false) { assert(a) }",
        "expect(() => { f(); expect(a).toBe(1) }).toThrow()",
        "await assert.rejects(async () => { await f(); assert.equal(a, 1) })",
    ],
}


@pytest.mark.parametrize(
    ("rule", "body"), [(rule, body) for rule, bodies in STATEMENTS.items() for body in bodies]
)
def test_vacuous_statements(rule, body):
    assert found(in_a_test(body)) == [rule]


@pytest.mark.parametrize("path", ["a.spec.js", "test/a.mjs", "__tests__/a.jsx", "a.test.tsx"])
@pytest.mark.parametrize(
    ("rule", "source"),
    [
        ("empty-test", 'test.concurrent.each([1])("a %d", function (n) {})'),
        ("empty-test", 'test("a", (t) => t.test("b", { timeout: 1 }, async () => {}))'),
        ("missing-assert", 'it("a", () => f() === 1)'),
        ("unfinished-assertion", 'it("a", () => expect(<b />))'),
    ],
)
def test_vacuous_files(rule, source, path):
    assert found(source, path) == [rule]


@pytest.mark.parametrize(
    "source",
    [
        in_a_test("f().should.equal(1)"),
        in_a_test("screen.getByText('a')"),
        in_a_test("t.is(f(), 1)"),
        in_a_test("if (!f()) throw new Error()"),
        "import { equal } from 'node:assert';" + in_a_test("equal(f(), 1)"),
        "const { equal } = require('node:assert');" + in_a_test("equal(f(), 1)"),
        "const same = (n) => expect(f()).toBe(n);" + in_a_test("same(1)"),
        "const tools = require('./helpers');" + in_a_test("tools.same(1)"),
        "import { same as s } from './helpers/index.js';" + in_a_test("s(1)"),
    ],
)
def test_assertions_that_are_reached(source):
    others = {"helpers/index.ts": "export const same = (n) => assert(f() === n)"}
    assert found(source, others=others, settings=NO_ASSERTION) == []


def test_no_assertion_waits_until_enabled():
    source = "function go() { f() }" + in_a_test("go()")
    assert found(source) == []
    assert found(source, settings=NO_ASSERTION) == ["no-assertion"]


PLAYWRIGHT = 'import { expect } from "@playwright/test";'


@pytest.mark.parametrize(
    "source",
    [
        'it("a", () => { return f().then((n) => expect(n).toBe(1)); });',
        'it("a", async () => { f().then((n) => expect(n).toBe(1)); await flush(); });',
        'it("a", () => { f().then((n) => expect(n).toBe(1)); scope.$digest(); });',
        'it("a", (done) => { expect(f()).to.eventually.equal(1).notify(done); });',
        'it("a", () => { cy.get("a").then((n) => { expect(n).to.exist; }); });',
        'it("a", () => { expect(a).toBeVisible(); });',
        'it("a", () => { all.forEach(async (n) => { expect(n).toBe(1); }); });',
        'import "bun:test"; it("a", () => { expect(f()).rejects.toThrow(); });',
        PLAYWRIGHT
        + 'test("a", async () => { await expect(a).toBeVisible(); expect(n).toBe(1); });',
        "const focus = (title, body) => { it.only(title, body); };",
        'model.fit("a", () => f()); query.only("a", () => f());',
        'function test(name, holds) { if (!holds()) throw name; }\ntest("a", () => f() === 1);',
    ],
)
def test_what_is_waited_for_or_not_focused(source):
    assert found(source) == []


@pytest.mark.parametrize(
    ("rule", "source"),
    [
        ("focused-test", 'describe.only("a", () => { it("b", f); });'),
        ("focused-test", 'test.describe.only("a", () => {});'),
        ("focused-test", 'it.only.each([1])("a", f);'),
        ("focused-test", 'fit("a", f);'),
        ("unawaited-assertion", in_a_test("expect(f()).rejects.toThrow()")),
        ("unawaited-assertion", in_a_test("assert.rejects(f())")),
        ("unawaited-assertion", in_a_test("f().should.be.rejected")),
        ("unawaited-assertion", PLAYWRIGHT + in_a_test("expect(a).not.toBeVisible()")),
        ("unawaited-assertion", 'it("a", () => { f().then(g).catch((e) => expect(e).toBe(1)); });'),
        (
            "unawaited-assertion",
            'it("a", () => { all.forEach(async (n) => { expect(await f(n)).toBe(1); }); });',
        ),
    ],
)
def test_what_is_focused_or_not_waited_for(rule, source):
    assert found(source) == [rule]

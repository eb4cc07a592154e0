-- The few words that tell what a drawing is, in the languages that most diagrams are drawn in.
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local words = {}

local TERMINALS = tables.by_word({
  start = [[
    start begin inicio início iniciar inizio début debut anfang beginn mulai başla начало старт початок початак 开始 開始 시작
    スタート bắt_đầu
  ]],
  stop = "end stop finish exit done fin fim fine ende einde selesai koniec bitir конец стоп кінець 结束 結束 終了 종료 끝 kết_thúc",
})
local ANSWERS = strings.set([[
  yes no y n true false t f else ok ja nein nee oui non si sí sim não nao ya tidak tak nie evet hayır да нет так ні 是 否
  はい いいえ 예 아니오 có không
]])
-- Patterns, the first kind that has a match winning.
local KINDS = {
  other = [[
    class use%W?case architect deploy component network topolog data%W?flow %f[%a]dfd%f[%A] %f[%a]erd?%f[%A]
    communication mind%W?map
  ]],
  state = [[
    %f[%a]states?%f[%A] state[cdm] %f[%a]fsm%f[%A] ^st?m%s life%W?cycle estado %f[%a]etat état zustand состоян 状态 状態 상태
  ]],
  activity = [[
    activit flow%W?chart flow%Wdiagram workflow ^act%s a[ck]?tividad aktivit flujo fluxo ablauf деятельн активност
    блок%-схем 流程 活动 フロー
  ]],
}
local PAGE_WORDS = strings.set([[
  page seite página pagina strona sayfa sida side sivu trang halaman stránka oldal puslapis strana stran lapa страница
  сторінка 页 頁 ページ 페이지 หน้า
]])

local function key(label)
  return (weft.casefold(label):gsub("[][().!:]", ""):gsub("%s+", "_"))
end

---Whether a label says no more than "start" or "end".
---@param label string
---@return "start"|"stop"|nil
function words.terminal(label)
  return TERMINALS[key(label)]
end

---Whether a label starts with "start" or "end", as "Start (the client connects)" does.
---@param label string
---@return "start"|"stop"|nil
function words.leading_terminal(label)
  return words.terminal(label) or words.terminal(label:match("^%S*"))
end

---@param label string
---@return boolean
function words.is_answer(label)
  return ANSWERS[key(label)] == true
end

---The kind of diagram that a title, or the name of a page or file, speaks of.
---@param name string?
---@return "activity"|"state"|"other"|nil
function words.kind(name)
  name = weft.casefold((name or ""):gsub("(%l)(%u)", "%1 %2"))
  for _, kind in ipairs({ "other", "state", "activity" }) do
    for pattern in KINDS[kind]:gmatch("%S+") do
      if name:find(pattern) then
        return kind
      end
    end
  end
  return nil
end

---Whether draw.io made a page's name up, as it does "Page-1".
---@param name string
---@return boolean
function words.is_numbered_page(name)
  return PAGE_WORDS[weft.casefold(name):gsub("[%d%s-]", ""):gsub("—", ""):gsub("^第", "")] == true
end

return words

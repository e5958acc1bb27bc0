// The messages that the pages share, as the JSON routes write them. proto/flipdeck/v1 explains each field.

interface GameInfo {
  name: string;
  title: string;
  min_seats: number;
  max_seats: number;
  preset_seats: number[];
  options: GameOption[];
  bots: { name: string; description: string }[];
  usual_bots: string[];
  cards: { token: string; count: number }[];
  event_types: { name: string; sentence: string; quiet: boolean; why_unasked: string }[];
  has_advice: boolean;
}

interface GameOption {
  name: string;
  description: string;
  kind: string;
  default_value: string;
  choices: string[];
  min_value: number;
  max_value: number;
  instead_of: string;
}

interface GameEvent {
  number: number;
  type: string;
  seat: number;
  card: string;
  target: number;
  decision: string;
  count: number;
  round: number;
  scores: number[];
  winners: number[];
  other_seat: number;
  other_card: string;
  pile: number;
}

interface MyTable {
  table: Table & { create_time: string };
  seat: number;
  turn: number;
  my_turn: boolean;
}

interface Standing {
  rank: number;
  player_id: string;
  name: string;
  rating: number;
  rated_games: number;
  rated_wins: number;
  games: number;
  wins: number;
}

interface View {
  seat: number;
  round: number;
  turn: number;
  decision: string;
  card: string;
  legal: string[];
  seats: SeatView[];
  draw_pile: number;
  cards_left: Record<string, number>;
  cards_seen: Record<string, number>;
  held: HeldCard[];
  over: boolean;
  winners: number[];
  stacks: string[];
  finished_stacks: number;
  resumes_after: number;
  undealt: number[];
  idle_turns: number;
}

interface SeatView {
  seat: number;
  total: number;
  points: number;
  status: string;
  numbers: string[];
  modifiers: string[];
  hand: string[];
  hand_size: number;
  stock_top: string;
  stock_size: number;
  reserves: { cards: string[] }[];
  next_pile: number;
}

interface HeldCard {
  card: string;
  seat: number;
  target: number;
  forcing: boolean;
  flips_left: number;
  waiting: string[];
}

interface TableSettings {
  game: string;
  seats: number;
  rules: Record<string, string>;
  bots: string[];
  private: boolean;
  turn_seconds?: number;
  lobby_seconds?: number;
  bot_pace_seconds?: number;
  late_joining?: boolean;
  untimed_alone?: boolean;
  rated?: boolean;
  labels?: Record<string, string>;
}

interface Table {
  id: string;
  settings: TableSettings;
  phase: string;
  players: { seat: number; name: string; bot: string; human: boolean; total: number; player_id: string; held: boolean; delegated: boolean }[];
  host: number;
  rounds: { scores: number[] }[];
  winners: number[];
  warnings: string[];
  rated: boolean;
  quick_match: boolean;
  rematch_id: string;
}

interface Update {
  version: number;
  table: Table;
  events: GameEvent[];
  view?: View;
  deadline?: string;
  notices: { type: string; seat: number; text: string }[];
  time: string;
  seat: number;
  presence?: Presence;
  frames: { event: GameEvent; view: View }[];
}

interface Presence {
  connected: number[];
  stand_ins: number[];
}

interface SeatGrant {
  table_id: string;
  seat: number;
  seat_token: string;
  code: string;
}
